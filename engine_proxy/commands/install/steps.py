"""What to enter in each GUI."""

from pathlib import Path

from adapters.games.game import game_named
from adapters.support.processes import command_line

_STEPS = {
    "gtp": {
        "Sabaki": "Engines > Show Engines Sidebar, then its Attach Engine button > Manage Engines > Add.\n"
        "Path: {path}\n"
        "Attach it and press F4. Type `explain b` in the console, or `explain on` to follow the game.",
        "Lizzie": "Settings > Engine: {command} --gui lizzie --overlay\nPress B for the map.",
        "LizzieYzy": "Settings > Engines > Command: {command} --overlay\nPress H for the map.",
        "GoGui": "Program > New Program. Command: {command}\nPress F8, and run Explain Next Move.",
        "Any GUI": "Add --view to the command, for a page in the browser that follows the game.",
    },
    "analysis": {
        "KaTrain": "General settings (F8) > Path to KataGo executable: {path}\n"
        "Tick Expected Territory, and press space for the map. The words are on the page that opens.",
    },
    "uci": {
        "En Croissant": "Engines > Add New > Local. Binary: {path}\nTick Explain Live Page in the engine's settings.",
        "XBoard": "Run: xboard -fcp {quoted_command} -fUCI -testLegality false -mode Analysis\n"
        "Press Explain, or tick Explain Every Move, in Engine > Engine #1 Settings.",
        "Other GUIs": "Add a UCI engine with the program {path}\n"
        "Tick Explain Live Page; or tick Explain Every Move, and name a file in Explain Log.",
    },
}


def steps(protocol: str, launcher: Path, game: str | None = None) -> list[str]:
    # The Java GUIs and XBoard split a command themselves, and all understand double quotes.
    command = f'"{launcher}"' if " " in str(launcher) else str(launcher)
    words = {"path": launcher, "command": command, "quoted_command": command_line(command)}
    return [
        f"  {'' if number else gui:<14}{line.format(**words)}"
        for gui, text in ((game and game_named(game).gui_steps) or _STEPS[protocol]).items()
        for number, line in enumerate(text.splitlines())
    ]
