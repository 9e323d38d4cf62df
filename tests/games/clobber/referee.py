import json

from adapters.games.referee import Referee


class ClobberReferee(Referee):
    def write(self, history, heading, outcome, number):
        return json.dumps({"history": history.stored(), "heading": heading}) + "\n"


REFEREE = ClobberReferee()
