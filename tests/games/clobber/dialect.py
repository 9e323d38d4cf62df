from adapters.games.clobber.history import ClobberHistory
from adapters.games.dialect import Dialect

DIALECT = Dialect(ClobberHistory(), ("Clobber",), ("clobber10",), "a10a9")
