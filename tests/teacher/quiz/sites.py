"""Readers and markers that treat our exports as Moodle and Canvas do, with nothing of the kit."""

import html
import io
import re
import zipfile
from collections import defaultdict
from html.parser import HTMLParser
from xml.etree import ElementTree


def visible(markup):
    """The text that a browser shows."""
    parts, parser = [], HTMLParser()
    parser.handle_data = parts.append
    parser.feed(markup)
    parser.close()
    return "".join(parts)


class ClozeField:
    PATTERN = re.compile(r"\{(\d*):(NUMERICAL|MCVS):(.*?)(?<!\\)\}", re.S)
    ALTERNATIVE = re.compile(r"(=|%-?\d+%)?(.+?)(?:(?<!\\)#(.*))?", re.S)

    def __init__(self, weight, kind, body):
        self.weight, self.kind, self.alternatives = int(weight or 1), kind, []
        for part in body.split("~"):
            prefix, answer, feedback = self.ALTERNATIVE.fullmatch(part).groups("")
            share = 1 if prefix == "=" else int(prefix.strip("%") or 0) / 100
            self.alternatives.append((self.decoded(answer), share, self.decoded(feedback)))
        assert [share for _, share, _ in self.alternatives].count(1) == 1
        assert len(self.alternatives) > 1

    @staticmethod
    def decoded(text):
        return visible(html.unescape(text).replace(r"\}", "}").replace(r"\#", "#"))

    def mark(self, typed):
        """The share of the field's weight and the feedback, from the first match."""
        for answer, share, feedback in self.alternatives:
            if self.kind == "MCVS":
                matches = answer == typed
            elif not (matches := answer == "*"):
                value, tolerance = map(float, answer.split(":"))
                number = re.match(r"[+-]?\d+(\.\d+)?", typed.replace(" ", ""))
                matches = number and abs(float(number[0]) - value) <= tolerance
            if matches:
                return share, feedback
        return 0, ""


class Cloze:
    def __init__(self, element):
        parts = [element.find(name) for name in ("questiontext", "generalfeedback")]
        texts = [part.find("text") for part in parts]
        assert element.get("type") == "cloze" and not any(len(text) for text in texts)
        assert all(part.get("format") == "html" for part in parts)
        self.name = element.findtext("name/text")
        self.fields = [ClozeField(*found) for found in ClozeField.PATTERN.findall(texts[0].text)]
        self.text = visible(ClozeField.PATTERN.sub("", texts[0].text))
        self.solution = visible(texts[1].text)
        assert self.fields and self.name

    def mark(self, entries):
        marks = [field.mark(typed) for field, typed in zip(self.fields, entries, strict=True)]
        points = sum(f.weight * share for f, (share, _) in zip(self.fields, marks, strict=True))
        return points, [feedback for _, feedback in marks]


def read_moodle(content):
    """The questions of each category."""
    root, categories = ElementTree.fromstring(content), defaultdict(list)
    assert root.tag == "quiz"
    for element in root:
        if element.get("type") == "category":
            category = element.findtext("category/text")
            assert category.startswith("$course$/top/") and category not in categories
        else:
            categories[category].append(Cloze(element))
    return categories


class Item:
    def __init__(self, element):
        fields = element.findall(".//{*}qtimetadatafield")
        metadata = {f.findtext("{*}fieldlabel"): f.findtext("{*}fieldentry") for f in fields}
        self.kind, self.points = metadata["question_type"], float(metadata["points_possible"])
        self.html = element.findtext("{*}presentation/{*}material/{*}mattext")
        self.responses = {
            response.get("ident"): {
                label.get("ident"): label.findtext(".//{*}mattext")
                for label in response.findall(".//{*}response_label")
            }
            for response in element.findall(".//{*}response_lid")
        }
        ids = [id for labels in self.responses.values() for id in labels]
        assert all(map(str.isdigit, ids)) and len(set(ids)) == len(ids)
        self.feedback = {
            note.get("ident"): visible(note.findtext(".//{*}mattext"))
            for note in element.findall("{*}itemfeedback")
        }
        self.scoring = [
            condition.findtext(".//{*}varequal")
            for condition in element.findall(".//{*}respcondition")
            if condition.find("{*}setvar") is not None
        ]

    def mark(self, entries):
        """The share of the points, and the feedback."""
        if self.kind == "multiple_choice_question":
            [options] = self.responses.values()
            [id] = [id for id, text in options.items() if [visible(text)] == entries]
            return float(self.scoring == [id]), self.feedback[f"{id}_fb"]
        assert self.kind == "fill_in_multiple_blanks_question"
        blanks = [f"response_{name}" for name in re.findall(r"\[(\w+)\]", self.html)]
        assert sorted(blanks) == sorted(self.responses)
        right = [  # whatever is listed is right
            typed.strip().lower() in self.responses[blank].values()
            for blank, typed in zip(blanks, entries, strict=True)
        ]
        return sum(right) / len(right), self.feedback["general_fb"]


def read_canvas(content):
    """The quiz's title, and the items of each group."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    resources = {one.get("identifier"): one for one in manifest.findall(".//{*}resource")}
    [(id, quiz)] = [item for item in resources.items() if item[1].get("type") == "imsqti_xmlv1p2"]
    meta = resources[quiz.find("{*}dependency").get("identifierref")]
    paths = [one.find("{*}file").get("href") for one in (quiz, meta)]
    assert paths == [f"{id}/{id}.xml", f"{id}/assessment_meta.xml"]
    body, settings = (ElementTree.fromstring(archive.read(path)) for path in paths)
    assert body.find("{*}assessment").get("ident") == settings.get("identifier") == id
    idents = [e.get("ident") for tag in ("item", "section") for e in body.findall(f".//{{*}}{tag}")]
    assert len(set(idents)) == len(idents)
    groups = []
    for section in body.findall("{*}assessment/{*}section/{*}section"):
        groups.append(list(map(Item, section.findall("{*}item"))))
        assert section.findtext(".//{*}selection_number") == "1"
        assert float(section.findtext(".//{*}points_per_item")) == groups[-1][0].points
    assert float(settings.findtext("{*}points_possible")) == sum(g[0].points for g in groups)
    return settings.findtext("{*}title"), groups
