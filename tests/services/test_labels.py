import csv
import io

import pytest

from ave_desktop.core.errors import AveError
from ave_desktop.core.timeline import Excerpt, Gap
from ave_desktop.exchange.reading import sheet
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.cutting import timelines
from ave_desktop.services.learning.labels import save_labels
from made import clip, stock

SAID = {(1, "shot-size"): "close-up", (2, "shot-size"): "wide", (2, "num-people"): "5", (4, "num-people"): "2"}


@pytest.fixture
def shots(library, tmp_path):
    """Shots 1 to 3 are of one edit, 4 is a take, and 5 and 6 have one name."""
    tags = "size=ms people=1"
    made = stock(library, clip(tmp_path / "Édit.mov", 3000, timecode="23:59:50:00"), (100, 1200), [tags] * 3)
    for name in ("-take.mov", "a/C1.mov", "b/C1.mov"):
        made += stock(library, clip(tmp_path / name), tags=[tags])
    return made


@pytest.fixture
def save(library, shots, tmp_path):
    def saved(text):
        (tmp_path / "labels.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        save_labels(library, tmp_path / "labels.csv")
        return corrections(library)

    return saved


def corrections(library):
    return {(s.id, name): s.tags[name] for s in Catalogue().refreshed(library).shots for name in s.corrected}


@pytest.mark.parametrize(
    "text",
    [
        "id,shot-size,num-people\n1,close-up,\n2,wide,5\n4,,2\n",
        "\ufeffShot;Size;People\r\n1;CU;\r\n2;WS;5+\r\n4;;2,0\r\n",
        "sep=\t\nLog, day 1\n\n\t\t\n\tSHOT ID\t Shot Size \tPeople\tNotes\n"
        '\t1.0\tClose Up\t-\t"a\nb"\n\n\t2\tw\t7\n\t4\t\t2',
        "Shot,Size,People\r1,cu\r2,wide,5 or more,,\rShot,Size,People\r4,,2\rTotal: 3,,\r",
        'File,Frame,Size,People\nédit.mov,0,cu,\nE\u0301dit,"1,199",ws,5\nD:\\Card\\-TAKE.MOV,,,2\n',
        "Clip, Timecode, Size, People\nÉdit.mov, 23:59:53:24, cu,\nÉdit.mov, 00:00:01:00, ws, 5\n-take.mov, , , 2\n",
        "Shot,File,Frame,Size,People\n3,Édit.mov,5,cu,\n1A,Édit.mov,100,ws,5\n1,-take.mov,,,2\n",
    ],
    ids=["clean", "european", "untidy", "old mac", "frames", "timecodes past midnight", "a numbering of its own"],
)
def test_a_sheet_reads_the_same_however_it_was_saved(save, text):
    assert save(text) == SAID


def test_a_folder_or_an_id_tells_clips_of_one_name_apart(save):
    text = "Shot,File,Size\n,/Volumes/Old/b/C1.mov,cu\n5,C1.mov,none\n"
    assert save(text) == {(6, "shot-size"): "close-up", (5, "shot-size"): None}


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        (",,,2,huge,", "Line 4: shot-size has no value “huge”"),
        (",,,2,,1.5", "Line 4: “1.5” is not a number of people"),
        (",,,2,,-1", "Line 4: “-1” is not a number of people"),
        (",,,2,,1.000", "Line 4: “1.000” is not a number of people"),
        (",,,99,cu,", "Line 4: There is no shot 99"),
        (",,,,cu,", "Line 4: it names no shot"),
        (",,,1,ws,", "Lines 3 and 4 give shot 1 different values"),
        (",,,2,cu,1,wide", "Line 4 has more cells"),
        ("gone.mov,,,,cu,", "Line 4: the library has no clip gone.mov"),
        ("C1.mov,,,,cu,", "Line 4: 2 clips are called C1.mov"),
        ("Édit.mov,,,,cu,", "Line 4: Édit.mov has 3 shots"),
        ("Édit.mov,3000,,,cu,", "Line 4: Édit.mov has frames 0 to 2999"),
        ("Édit.mov,1.5,,,cu,", "Line 4: “1.5” is not the number of a frame"),
        ("Édit.mov,,1:30,,cu,", "Line 4: “1:30” is not a timecode"),
        ("Édit.mov,,10:00:00:00,,cu,", "Line 4: Édit.mov runs from 23:59:50:00"),
        (',,,2,cu,"1\n,,,3,cu,', "Line 4: a quotation mark"),
    ],
)
def test_a_wrong_row_is_named_and_nothing_is_saved(library, save, rows, complaint):
    with pytest.raises(AveError, match=complaint):
        save(f"Labels\nFile,Frame,Timecode,Shot,Size,People\n,,,1,cu,\n{rows}\n")
    assert corrections(library) == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"])
def test_a_sheet_is_read_in_whichever_encoding_it_was_saved(library, save, tmp_path, encoding):
    (tmp_path / "a.csv").write_bytes("File,Frame,Size,Tape,Notes\r\nÉdit.mov,0,cu,A001,café scène\r\n".encode(encoding))
    assert save_labels(library, tmp_path / "a.csv").unread == ("Tape", "Notes")
    assert list(corrections(library)) == [(1, "shot-size")]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "heading Shot or File"),
        ("Shot,Size,Angel\n1,cu,low\n", "“Angel” is not a tag. Head it Angle"),
        ("Shot,Size,shot_moton\n1,cu,pan\n", "Head it Motion"),
        ("Shot,Size,Locaton,Notes\n1,cu,int,\n", "Head it Location"),
        ("Shot,Size,shot-size\n1,cu,ws\n", "two columns are headed Size"),
        ("Shot,Size\n1,\n", "no labels"),
        ("Shot,Size\n" + "1,cu\n" * 11, "more than 10 rows"),
    ],
)
def test_a_sheet_that_cannot_be_read_says_why(save, monkeypatch, text, complaint):
    monkeypatch.setattr(sheet, "MAX_ROWS", 10)
    with pytest.raises(AveError, match=complaint):
        save(text)


def test_of_an_export_only_the_cells_that_were_edited_count(library, shots, ave, tmp_path):
    whole = [Excerpt.of(shot) for shot in shots]
    timelines.append(library, "Cut", [*whole, Gap(10), whole[0]])
    ave("export", "Cut", "--to", "csv", "-o", tmp_path / "log.csv")
    header, *rows = csv.reader(io.StringIO((tmp_path / "log.csv").read_text(encoding="utf-8-sig")))
    size, people = header.index("Size"), header.index("People")
    rows[0][size], rows[1][size], rows[1][people], rows[3][people] = "CU", "Wide", "5", "2"
    with (tmp_path / "log.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, *rows])

    assert ave("--train", "--labels", tmp_path / "log.csv")["labels"] == 4
    assert corrections(library) == SAID
    assert ave("--train", "--labels", tmp_path / "log.csv")["labels"] == 0
    assert corrections(library) == SAID
    assert "can't be read" in ave("--train", "--labels", tmp_path / "nothing.csv", status=1)
