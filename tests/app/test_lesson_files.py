import pytest

from optiscope.app import links
from optiscope.app.built_in import built_in
from optiscope.app.lesson import lessons


def load(folder, content):
    (folder / "mine.md").write_bytes(content if isinstance(content, bytes) else content.encode())
    found, faults = lessons(folder)
    return found.get("mine"), faults


def test_the_built_in_lessons_have_their_parts():
    found, faults = lessons()
    assert (len(found), faults) == (14, [])
    for lesson in found.values():
        html = lesson.html(lambda index, setup: "")
        assert lesson.setups
        assert (
            html.index("<h3>Predict") < html.index("<h3>Watch") < html.index("<summary>Answer") < html.index("<h3>Try")
        )


def test_a_teachers_lesson_takes_a_pasted_link_and_no_markup(tmp_path):
    link = links.query(links.entries(built_in("race").scene))
    text = "\ufeff# <b>Mine</b>\r\n<script>x</script> ![a](//x/y.png) [b](javascript:x)\r\n"
    text += f"```scene\r\nhttp://localhost/app?{link}\r\nseed = 9\r\n```"
    lesson, faults = load(tmp_path, text)
    assert not faults
    assert (lesson.setups[0].reading.scene.labels, lesson.setups[0].reading.scene.staging.seed) == (
        ["GA1", "PSO", "GD"],
        9,
    )
    assert not any(
        tag in lesson.html(lambda index, setup: "") for tag in ("<b>", "<script", "<img", 'href="javascript')
    )


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("No title", "line 1: A lesson begins with its title"),
        ("# T\n\n```scene\nc1 = pso\nc1.inertia = 9\n```", "line 5: Inertia ω must be"),
        ("# T\n```scene\n\nrace\n```", "line 4: Expected name = value"),
        ("# T\n\ncafé".encode("cp1252"), "line 3: The file is not saved as UTF-8"),
    ],
)
def test_a_faulty_file_is_named_with_its_line_and_the_others_load(tmp_path, content, told):
    lesson, (fault,) = load(tmp_path, content)
    assert lesson is None
    assert fault.startswith(f"mine.md, {told}")
    assert len(lessons(tmp_path)[0]) == 14
