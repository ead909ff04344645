import re

import pytest

from stepmine.data.files import File, read
from stepmine.look.contents import preview


@pytest.mark.parametrize(
    ("text", "bars"),
    [
        ("milk,bread,Eggs\nbread,jam\nmilk,eggs,tea,jam\nbread,milk\ntea\nbread", "bread4milk3"),
        ("order,item\n1,tea\n1,<b>\n2,<b>\n3,<b>\n3,tea\n3,jam", "&lt;b&gt;3tea2jam1"),
        ("from,to\nA,B\nB,C\nA,C\nC,D\nA,C", "C2B1D1A0"),
        (
            "The cat sat on the mat all day.\nA dog chased the cat up a tree.\n"
            "Then the dog and the cat slept.\nIt was a quiet night for them.",
            "cat3dog2",
        ),
    ],
)
def test_the_commonest_come_first(text, bars):
    assert bars in re.sub("<[^>]*>", "", preview(read(File("held.txt", text.encode()))))


def test_an_ordinary_table_has_none():
    assert not preview(read(File("table.csv", b"height,items\n1.5,2\n1.7,3\n1.6,2")))
