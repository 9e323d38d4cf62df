"""NoGo looks like Go."""

from adapters.games.go.look import LOOK as LOOK
