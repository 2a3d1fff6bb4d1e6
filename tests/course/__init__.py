"""The lessons: their form, their claims, and the three ways to run them."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
LESSONS = sorted(ROOT.glob("demos/course/[0-9]*.py"))
BY_NUMBER = {int(lesson.name[:2]): lesson for lesson in LESSONS}
