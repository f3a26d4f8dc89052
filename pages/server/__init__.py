"""What runs beside the pages: the guard, uploads, downloads and the worker."""
