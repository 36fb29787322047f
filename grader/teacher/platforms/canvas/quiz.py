"""A quiz as QTI 1.2, in the shapes that Classic Quizzes know: a group for each question."""

from xml.sax.saxutils import escape as xml_text
from xml.sax.saxutils import quoteattr

from grader.core.i18n import _
from grader.core.quiz import markup
from grader.core.quiz.model import HandQuestion, IdeaQuestion, Question, Test
from grader.core.text import printable
from grader.teacher.archives import zipped

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_OUTCOMES = (
    '<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'
)


def package(test: Test) -> bytes:
    id = f"neurograde_{test.edition}"
    title = printable(f"{', '.join(test.titles.values())} ({test.edition})")
    points = sum(question.points for question in test.variants[0].questions)
    groups = (_group(f"{id}_{place}", *pool) for place, pool in enumerate(test.pools().items(), 1))
    files = {
        "imsmanifest.xml": _manifest(id),
        f"{id}/assessment_meta.xml": _settings(id, title, points),
        f"{id}/{id}.xml": (
            '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
            f'<assessment ident="{id}" title={quoteattr(title)}>{_metadata(cc_maxattempts=1)}'
            f'<section ident="root_section">\n{"".join(groups)}</section>'
            "</assessment></questestinterop>\n"
        ),
    }
    return zipped({name: (_XML + content).encode() for name, content in files.items()})


def instructions() -> str:
    return _(
        'In the course\'s settings, choose "Import Course Content" and "QTI .zip file". '
        "It becomes an unpublished Classic quiz, which draws one variant of each question."
    )


def _manifest(id: str) -> str:
    return f"""\
<manifest identifier="{id}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{id}" type="imsqti_xmlv1p2">
<file href="{id}/{id}.xml"/><dependency identifierref="{id}_meta"/>
</resource>
<resource identifier="{id}_meta" href="{id}/assessment_meta.xml"
 type="associatedcontent/imscc_xmlv1p1/learning-application-resource">
<file href="{id}/assessment_meta.xml"/>
</resource>
</resources>
</manifest>
"""


def _settings(id: str, title: str, points: int) -> str:
    """Results stay hidden, or the first to finish could pass the answers on."""
    return f"""\
<quiz identifier="{id}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{xml_text(title)}</title>
<quiz_type>assignment</quiz_type>
<points_possible>{points}</points_possible>
<shuffle_answers>true</shuffle_answers>
<allowed_attempts>1</allowed_attempts>
<hide_results>always</hide_results>
<available>false</available>
</quiz>
"""


def _group(id: str, name: str, pool: list[Question]) -> str:
    items = (_item(f"{id}_{i}", f"{name} {i:03}", one) for i, one in enumerate(pool, 1))
    return (
        f'<section ident="{id}" title={quoteattr(name)}><selection_ordering><selection>'
        "<selection_number>1</selection_number><selection_extension>"
        f"<points_per_item>{pool[0].points}</points_per_item>"
        f"</selection_extension></selection></selection_ordering>\n{''.join(items)}</section>\n"
    )


def _item(id: str, title: str, question: Question) -> str:
    if isinstance(question, HandQuestion):
        kind, content = "fill_in_multiple_blanks_question", _by_hand(question)
    else:
        kind, content = "multiple_choice_question", _idea(question)
    metadata = _metadata(question_type=kind, points_possible=question.points)
    return (
        f'<item ident="{id}" title={quoteattr(title)}>'
        f"<itemmetadata>{metadata}</itemmetadata>{content}</item>\n"
    )


def _by_hand(question: HandQuestion) -> str:
    """Canvas accepts whatever is listed for a blank, so the slips are only in the feedback."""
    responses, conditions = [], []
    for place, blank in enumerate(question.blanks, 1):
        labels = "".join(
            _label(100 * place + index, _material(spelling, "plain"))
            for index, spelling in enumerate(_spellings(blank.answer))
        )
        responses.append(
            f'<response_lid ident="response_b{place}">{_material(f"b{place}", "plain")}'
            f"<render_choice>{labels}</render_choice></response_lid>"
        )
        share = f"{100 / len(question.blanks):.2f}"
        conditions.append(_when(f"response_b{place}", 100 * place, _score("Add", share)))
    slips = "".join(
        f"<p>{markup.escape(f'{markup.differences(question, slip.entries)}: {slip.message}')}</p>"
        for slip in question.slips
    )
    heading = "<p><strong>{}</strong></p>".format(markup.escape(_("Likely wrong answers")))
    solution = markup.solution_on_a_site(question) + (slips and heading + slips)
    body = markup.on_a_site(question, lambda index: f"[b{index + 1}]")
    return _content(body, "".join(responses), "".join(conditions), {"general": solution})


def _spellings(answer: int) -> list[str]:
    """Canvas compares a blank as text."""
    signs = ("-", "−") if answer < 0 else ("", "+")
    return [f"{sign}{abs(answer)}{zero}" for zero in ("", ".0", ",0") for sign in signs]


def _idea(question: IdeaQuestion) -> str:
    options = dict(enumerate(question.options, 1))
    labels = "".join(_label(id, _material(markup.escape(o.text))) for id, o in options.items())
    response = (
        '<response_lid ident="response1" rcardinality="Single">'
        f"<render_choice>{labels}</render_choice></response_lid>"
    )
    conditions = [_when("response1", id, _display(str(id))) for id in options]
    conditions.append(_when("response1", question.answer + 1, _score("Set", "100"), last=True))
    feedback = {str(id): markup.escape(option.feedback) for id, option in options.items()}
    right = question.options[question.answer]
    feedback["general"] = markup.escape(f"{right.text} {right.feedback}")
    body = f"<p>{markup.escape(question.text)}</p>"
    return _content(body, response, "".join(conditions), feedback)


def _content(body: str, responses: str, conditions: str, feedback: dict[str, str]) -> str:
    notes = "".join(
        f'<itemfeedback ident="{id}_fb"><flow_mat>{_material(html)}</flow_mat></itemfeedback>'
        for id, html in feedback.items()
    )
    return (
        f"<presentation>{_material(body)}{responses}</presentation><resprocessing>{_OUTCOMES}"
        f'<respcondition continue="Yes"><conditionvar><other/></conditionvar>{_display("general")}'
        f"</respcondition>{conditions}</resprocessing>{notes}"
    )


def _when(response: str, label: int, action: str, *, last: bool = False) -> str:
    return (
        f'<respcondition continue="{"No" if last else "Yes"}"><conditionvar>'
        f'<varequal respident="{response}">{label}</varequal></conditionvar>'
        f"{action}</respcondition>"
    )


def _score(action: str, amount: str) -> str:
    return f'<setvar varname="SCORE" action="{action}">{amount}</setvar>'


def _display(id: str) -> str:
    return f'<displayfeedback feedbacktype="Response" linkrefid="{id}_fb"/>'


def _label(id: int, material: str) -> str:
    """Canvas takes an id with certain words in it for something else, so these are numbers."""
    return f'<response_label ident="{id}">{material}</response_label>'


def _material(text: str, kind: str = "html") -> str:
    return f'<material><mattext texttype="text/{kind}">{xml_text(text)}</mattext></material>'


def _metadata(**fields: object) -> str:
    entries = "".join(
        f"<qtimetadatafield><fieldlabel>{name}</fieldlabel>"
        f"<fieldentry>{value}</fieldentry></qtimetadatafield>"
        for name, value in fields.items()
    )
    return f"<qtimetadata>{entries}</qtimetadata>"
