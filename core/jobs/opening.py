"""A directory and its catalog belong together. With another catalog, its files would pass for leftovers."""

from sqlmodel import select

from ..catalog.catalog import Catalog
from ..catalog.rights import ALL_AND_TRASH, seeing
from ..catalog.tables import Dataset, Identity
from ..errors import PrepworkError
from ..storage.atomic import replacing
from .home import Home


def open_catalog(home: Home) -> Catalog:
    """Made or upgraded, if need be."""
    catalog = Catalog(home.catalog)
    catalog.migrate()
    with catalog.writing() as session, seeing(session, ALL_AND_TRASH):
        token = session.exec(select(Identity.token)).one()
        is_in_use = home.sqlite.exists() or session.exec(select(Dataset.id)).first()
        if not home.identity.exists() and (home.catalog == home.sqlite or not is_in_use):
            with replacing(home.identity) as draft:
                draft.write_text(token, encoding="ascii")
    if not home.identity.exists() or home.identity.read_text(encoding="ascii") != token:
        raise PrepworkError(
            f"{home.root} and this catalog do not belong together. Check PREPWORK_HOME and PREPWORK_CATALOG. "
            "To change a workspace's database, back it up and restore it into a new directory."
        )
    return catalog
