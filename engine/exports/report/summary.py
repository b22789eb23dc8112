"""The first page, which must do for a reader who reads no other, and the limits."""

import math

from engine.exports.report.composer import Composer
from engine.exports.results import distrust
from engine.exports.wording import first_sentences, score_in_words
from engine.project import Item
from engine.report.content import Bullets, Findings, FrontMatter, Heading
from engine.text import listed
from engine.workflow.registry import describe, get_step

# The question that a step answers, and the letters that its answer may take.
QUESTIONS = (
    ("map", "Where slopes may fail", 150),
    ("reach", "Where debris may go", 220),
    ("exposure", "What is at risk", 480),
    ("train", "How far the map can be trusted", 330),
    ("test", "A test on other landslides", 260),
)
# Millimetres of the first page that its answers and its map share, and what a line of an answer takes.
SHARED_ROOM, LINE, LETTERS_A_LINE = 132, 4.8, 80
SMALLEST_MAP = 52


def first_page(composer: Composer) -> None:
    dem, landslides = composer.project["dem"].summary, composer.inventory
    composer.add(Heading("Summary"))
    composer.say(
        f"This report covers {dem['area_km2']:,.{int(dem['area_km2'] < 100)}f} km² of ground, from "
        f"{dem['low']:,.0f} to {dem['high']:,.0f} m high.",
        "It compares the places where landslides have started with the rest of the area, to show where the next "
        "are most likely." if composer.result("map") else None,
    )  # fmt: skip
    answers = [("Mapped so far", describe(composer.project, landslides).verdict)] if landslides else []
    for step, question, length in QUESTIONS:
        found = composer.results_of(step)[-1:] or composer.models * (step == "train")
        answers += [
            (question, f"{_answer(composer, item, length)} {composer.aside(item)}".strip()) for item in found
        ]
    if missing := left_out(composer):
        answers.append(("Not in this report", missing))
    if answers:
        composer.add(Findings(tuple(answers)))
    if advice := _advice(composer):
        composer.add(Heading("How to use it", 2))
        composer.add(Bullets(advice))
    room = SHARED_ROOM - sum(2 + LINE * math.ceil(len(text) / LETTERS_A_LINE) for _, text in answers)
    room -= 2 * LINE * bool(distrust(composer.project, composer.main))
    if composer.main.kind == "map" and room >= SMALLEST_MAP:
        composer.map(composer.main, "The zones at a glance", "", room, context=False)
    composer.add(FrontMatter())


def left_out(composer: Composer) -> str:
    names = [
        f"{str(get_step(item.recipe.step).title).lower()} ('{item.name}')"
        for item in composer.left_out
        if item.recipe
    ]
    return f"Out of date, and so left out: {listed(names)}." if names else ""


def _answer(composer: Composer, item: Item, length: int) -> str:
    """A model's verdict is written for the geologist, so it is put more plainly unless it holds a warning."""
    if item.kind == "model" and (score := score_in_words(item.summary)):
        return f"{score} Steepness alone gives {item.summary['auroc_slope'] * 100:.0f}."
    verdict = describe(composer.project, item).verdict
    return first_sentences(verdict, length) if item.recipe else verdict


def _advice(composer: Composer) -> tuple[str, ...]:
    if not composer.result("map"):
        return ()
    within_reach = ", or within the reach of debris" * bool(composer.result("reach"))
    return (
        f"Have a geologist inspect the site before building or cutting a slope in the highest zones{within_reach}.",
        "Do not rely on the zones while the warning at the top of this page stands."
        if distrust(composer.project, composer.main)
        else "Use the map to compare places and set priorities. It does not say when a slope will fail, and it cannot "
        "clear a single plot: low is not the same as safe.",
    )


def limits(composer: Composer) -> None:
    model, cell = composer.result("train"), composer.project.grid.cell
    mapped, reach = composer.result("map"), composer.result("reach")
    surveyed = any(item.kind == "area" for item in composer.used)
    outside = mapped.summary.get("outside_share", 0) if mapped else 0
    texts = (
        composer.project.manifest.synthetic
        and "The data are synthetic. Nothing here describes a real place.",
        mapped
        and "Susceptibility says where, not when, how large or how often. It is not a map of hazard or of risk, and "
        "its values are not probabilities.",
        composer.inventory
        and "The inventory holds only the landslides that were seen and mapped. Old, small and overgrown ones are "
        "easily missed"
        + ", and so are the kinds of ground on which they lie." * bool(model)
        + "." * (not model),
        model
        and not surveyed
        and "The area that was searched for landslides was not given. Ground that nobody searched may have been "
        "taken for stable, and the map is then too low there.",
        model
        and "The model knows the storms or earthquakes that caused the mapped landslides. A different event, or a "
        "change such as a new road, a cleared forest or a leaking canal, can make other slopes fail.",
        model
        and not any(item.kind == "test" for item in (*composer.results, *composer.left_out))
        and "The map has not been tested against a later inventory. Scores on later landslides are often lower.",
        outside >= 0.005
        and f"{outside:.0%} of the area is unlike any ground that the model learned from. It is hatched on the map, "
        "and its zones are guesses.",
        f"The cells are {cell:.3g} m across. Cut slopes, gullies and walls smaller than about {3 * cell:.0f} m are "
        "not seen.",
        reach
        and "The reach is a screening. It gives no depth or speed, and leaves out debris that dams a river or "
        "travels on as a flood.",
        composer.result("exposure")
        and "Only the buildings, roads and other things in the data were counted. How well they would withstand a "
        "landslide was not assessed.",
    )
    composer.add(Bullets(tuple(text for text in texts if isinstance(text, str))))
