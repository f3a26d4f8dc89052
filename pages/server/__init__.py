"""What runs beside the pages: the guard, downloads and the worker."""
