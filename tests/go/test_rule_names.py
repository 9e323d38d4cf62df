"""Rules as a client names them."""

import pytest

from adapters.games.go.rules import parse_rules
from explain.errors import InputError


@pytest.mark.parametrize("text", ['{"scor\\ng": "AREA"}', '{"scoring": "AR\\nEA"}'])
def test_an_unknown_rule_is_refused_in_one_line(text):
    with pytest.raises(InputError, match="unknown Go rule") as refusal:
        parse_rules(text)
    assert len(str(refusal.value).splitlines()) == 1
