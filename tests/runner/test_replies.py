"""Nothing that a student's process says can break the grading process."""

import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairfold_grader.runner.replies import parse_reply
from fairfold_grader.runner.stops import Stop

WORDS = ["stream", "error", "display_data", "execute_result", "stdout", "text/plain", "\ud800"]
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=3,
)
HONEST = [
    {"output_type": "stream", "name": "stdout", "text": "a"},
    {"output_type": "error", "ename": "E", "evalue": "", "traceback": ["a"]},
    {"output_type": "display_data", "data": {"application/json": [1]}, "metadata": {}},
    {"output_type": "execute_result", "data": {}, "metadata": {}, "execution_count": 1},
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(HONEST), st.data())
def test_a_tampered_output_is_refused_or_valid(honest, data):
    field = data.draw(st.sampled_from([*honest, "extra"]))
    line = json.dumps({"outputs": [{**honest, field: data.draw(ANYTHING)}]}).encode()
    reply = parse_reply(line)
    assert bool(reply.outputs) != (reply.stop is Stop.GARBLED)
    for output in reply.outputs:
        nbformat.validate(output, "output", version=4)
        json.dumps(output, ensure_ascii=False).encode("utf-8")


def test_honest_outputs_pass_unchanged():
    assert parse_reply(json.dumps({"outputs": HONEST}).encode()).outputs == HONEST


@pytest.mark.parametrize(
    "line",
    [
        b"\x80\x04pickle",
        b"[]",
        b'{"stop": "<b>my own note</b>"}',
        b'{"stop": ["time"]}',
        b'{"outputs": 3}',
        b'{"observation": ' + b"[" * 200 + b"]" * 200 + b"}",
        b'{"observation": ' + b"9" * 10_000 + b"}",
    ],
    ids=range(7),
)
def test_a_line_that_is_no_reply_ends_the_process(line):
    reply = parse_reply(line)
    assert (reply.stop, reply.last, reply.observation) == (Stop.GARBLED, True, None)
