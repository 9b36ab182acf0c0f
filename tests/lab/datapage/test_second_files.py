"""From the training file to test rows and predictions, with no page."""

import csv
import io
import zipfile
from dataclasses import replace

import pytest

from engine import Experiment, InputError, ReadOptions
from engine.stored import links, saved
from engine.work import finish
from lab.datapage import changing, opening, second_files
from lab.datapage.summary import summary_of
from lab.exports.predictions import Predictions
from lab.files import UploadedFile
from lab.session import Session


class Visit:
    def __init__(self, content, name="train.csv"):
        self.session, self.experiment = Session(), Experiment.starting("line")
        self.make(opening.take, name, content)

    def make(self, choice, *arguments, **named):
        made = choice(self.session, self.experiment, *arguments, **named)
        self.experiment = made.experiment or self.experiment
        return made

    @property
    def source(self):
        return self.experiment.source

    @property
    def run(self):
        return self.session.run(self.experiment)

    def correct(self, **changes):
        return self.make(changing.change_reading, self.source.reading.corrected(**changes))

    def predict(self, content=None, **options):
        if content:
            file = UploadedFile("new.csv", content)
            second_files.choose_rows_to_predict(self.session, self.source, file, ReadOptions(**options))
        found = second_files.reading_of(self.session, self.source, "predict")
        if found.problem:
            return found
        sheet = finish(Predictions.of(self.run, found.table).sheet("en")).decode("utf-8-sig")
        return list(csv.reader(io.StringIO(sheet, newline=""), delimiter=found.options.separator or ","))


def plots(rows, priced=True):
    """Every number is ambiguous: 1.250 is 1250, and its price is 125.000."""
    lines = [f"{1000 + 50 * n:_};{100_000 + 5000 * n:_}".replace("_", ".") for n in rows]
    lines = ["Fläche;Preis", *lines]
    return "\n".join(line if priced else line.split(";")[0] for line in lines).encode("cp1252")


def lines(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).strip().encode()


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return packed.getvalue()


def line(rows):
    return lines("x,y", [(x, 2 * x + 1) for x in rows])


def test_test_rows_and_rows_to_predict_follow_a_corrected_decimal_mark():
    visit = Visit(plots(range(30)))
    visit.make(second_files.add_test_file, "test.csv", plots(range(30, 35)))
    for mark, first_price in ((".", 250), (",", 250_000)):
        visit.correct(decimal_mark=mark)
        assert visit.run.prepared.test.actual[0] == first_price
    [header, [cell, answer]] = visit.predict("Fläche;\n1.250;".encode("cp1252"))
    assert (header, cell) == (["Fläche", "predicted_Preis"], "1.250")
    assert float(answer.replace(",", ".")) == pytest.approx(125_000, rel=1e-4)


def test_a_link_holds_both_readings_as_they_were_resolved_and_so_does_a_saved_file():
    visit = Visit(plots(range(30)))
    visit.make(second_files.add_test_file, "test.csv", b"note\n\n" + plots(range(30, 35)))
    source = links.from_query(links.to_query(visit.experiment))[0].source
    assert (source.reading.encoding, source.reading.separator, source.reading.skip_rows) == ("cp1252", ";", 0)
    assert source.test_reading.skip_rows == 2
    files = {digest: file.content for digest, file in visit.session.files.items()}
    assert saved.unpack(finish(saved.packing(saved.Saved([visit.experiment], files)))).experiments == [
        visit.experiment
    ]


def test_a_link_without_a_resolved_reading_gains_one_when_its_file_returns():
    visit = Visit(line(range(20)))
    resolved = visit.experiment
    visit.session, visit.experiment = (
        Session(),
        replace(resolved, source=replace(visit.source, reading=ReadOptions())),
    )
    assert visit.make(opening.take, "train.csv", line(range(20))).is_restored
    assert visit.experiment == resolved


@pytest.mark.parametrize(
    ("stored", "target", "news"),
    [("öåíà", "цена", "datapage.restored"), ("gone", "мощность", "datapage.columns_gone")],
)
def test_a_version_1_link_opens_though_its_columns_have_other_names_now(stored, target, news):
    rows = lines("", [(n, n * n % 7, n % 5 + n) for n in range(20)])
    content = "цена,возраст,мощность\n".encode("cp1251") + rows
    visit = Visit(content)
    query = {"v": "1", "dataset": "upload", "digest": visit.source.digest, "target": f'["{stored}"]'}
    visit.session, visit.experiment = Session(), links.from_query(query)[0]
    assert [one.code for one in visit.make(opening.take, "train.csv", content).news] == [news]
    assert (visit.run.data.target, visit.source.reading.encoding) == (target, "cp1251")


def test_a_namesake_with_another_layout_loses_no_row():
    visit = Visit(line(range(20)) + b"\nSource: a survey,")
    assert visit.source.reading.footer_rows == 1
    visit.session = Session()
    visit.make(opening.take, "train.csv", line(range(25)))
    visit.make(opening.use_namesake, visit.session.files.waiting(visit.experiment))
    assert len(visit.run.data) == 25


def test_choosing_a_spelling_keeps_the_choices():
    visit = Visit(
        lines("a,b,c", [(n, n * n % 7, n % 5 + n) for n in range(20)]).replace(b"b", "Цена".encode("cp1251"))
    )
    visit.correct(encoding="cp1252")
    visit.make(changing.change_target, ("Öåíà",))
    visit.make(changing.change, left_out=("c",))
    assert visit.session.table(visit.source).encodings["cp1251"] == ("Цена",)
    visit.correct(encoding="cp1251")
    assert (visit.source.target, visit.source.left_out) == (("Цена",), ("c",))


def test_other_tables_of_one_file_serve_as_test_rows_and_rows_to_predict():
    visit = Visit(zipped(train=line(range(20)), check=line(range(20, 25)), new=b"x\n100\n7"), "all.zip")
    assert set(second_files.other_sheets(visit.session, visit.source)) == {"check.csv", "new.csv"}
    visit.make(second_files.add_test_sheet, "new.csv")
    assert second_files.reading_of_test_rows(visit.session, visit.source).problem.code == opening.UNLABELLED
    visit.make(second_files.add_test_sheet, "check.csv")
    assert (len(visit.run.prepared.train), len(visit.run.prepared.test)) == (20, 5)
    assert [float(row[1]) for row in visit.predict()[1:]] == pytest.approx([201, 15], abs=0.01)
    [news] = [news for news in visit.correct(sheet="check.csv").news if news.code != "datapage.new_rate"]
    assert (news.code, visit.source.test_digest) == ("datapage.split.dropped", "")


def test_the_training_rows_cannot_be_the_test_rows():
    with pytest.raises(InputError, match="training rows themselves"):
        Visit(line(range(20))).make(second_files.add_test_file, "copy.csv", line(range(20)))


@pytest.mark.parametrize("content", [b"x\n3\n4", b"x,y\n3,\n4,", b"x,y\n3,?\n4,?"])
def test_test_rows_without_answers_are_made_ready_for_predict(content):
    visit = Visit(line(range(20)))
    assert visit.make(second_files.add_test_file, "test.csv", content).experiment is None
    assert [float(row[-1]) for row in visit.predict()[1:]] == pytest.approx([7, 9], abs=0.01)


def test_every_cell_comes_back_as_written_with_one_answer_a_row():
    visit = Visit(lines("x,class", [(x, "-+"[x > 9]) for x in range(20)]))
    rows = [
        ["123456789012345678", "007", "-1.50", "1"],
        ["", "", "", ""],
        ["NA", "+", "-$5", "18.0"],
        ["Total", "", "", ""],
    ]
    header, *found = visit.predict(lines("id,code,change,x", rows))
    assert [row[:4] for row in found] == rows
    assert (header[-1], found[0][-1], found[2][-1]) == ("predicted_class", "-", "+")
    assert visit.predict(b"id,x\n=1+1,1\n-2+3,1")[1:][1][0] == "'-2+3"


def test_columns_that_cannot_be_told_apart_are_asked_about():
    visit = Visit(lines("", [(2 * a + b, a, b, (a * b) % 11) for a in range(1, 7) for b in range(1, 7)]))
    visit.make(changing.change_target, ("column 1",))
    visit.make(changing.change, left_out=("column 4",), task="regression")
    found = visit.predict(b"3,4,5\n5,2,6")
    order = ("column 2", "column 3", "column 4")
    assert order in found.column_orders
    answers = visit.predict(b"3,4,5\n5,2,6", names=order)[1:]
    assert [float(row[-1]) for row in answers] == pytest.approx([10, 12], abs=0.01)


@pytest.mark.parametrize("places", [("A1", "1", "01"), ("EU", "AS", "NA")])
def test_a_code_or_a_region_called_na_keeps_its_meaning_alone(places):
    rows = [(place, x, x + 50 * at) for at, place in enumerate(places) for x in range(8)]
    [_, row] = Visit(lines("place,x,y", rows)).predict(lines("place,x", [(places[-1], 3)]))
    assert float(row[-1]) == pytest.approx(103, abs=1)


def test_a_race_outlasts_a_test_file_but_not_a_new_target():
    visit = Visit(line(range(20)))
    before = visit.experiment
    assert visit.make(second_files.add_test_file, "test.csv", line(range(20, 25))).keeps_race(before)
    assert not visit.make(changing.change_target, ("x",)).keeps_race(before)


def test_only_a_blind_guess_is_asked_about_and_a_choice_answers_it():
    rows = [(n, n * n % 7, n % 5 + n) for n in range(20)]
    named, blind = Visit(lines("price,b,c", rows)), Visit(lines("a,b,c", rows))
    assert summary_of(named.session, named.source).question is None
    assert "Is c what" in str(summary_of(blind.session, blind.source).question)
    for target in "bc":
        blind.make(changing.change_target, (target,))
        assert summary_of(blind.session, blind.source).question is None
