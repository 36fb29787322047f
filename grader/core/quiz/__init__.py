"""A quiz's variants as plain data, and how they are marked and shown. It needs no reference.

`grader.teacher.quiz.generate` makes the variants. To mark one that was stored as JSON:

    question = msgspec.json.decode(data, type=model.HandQuestion)
    marked = marking.mark(question, ["7", "-3", ""])  # an entry for each of question.blanks
"""
