"""Guided lessons. A lesson is a file, and what each of its parts says and offers is plain data.

file to lesson    keys.py, reading.py, lesson.py, checking.py, course.py
what it may name  measures.py, conditions.py, choices.py, snippets.py, text.py
on screen         contents.py, place.py, controls.py, shows.py, narration.py, verdicts.py
handing in        progress.py, marking.py, retraining.py
writing one       starter.py
"""
