from playwright.sync_api import expect

from benchmarks.stress import walk


def test_a_short_random_walk_ends_as_a_fresh_load_of_its_link(screen):
    assert walk(screen.page, screen.url, seed=0, count=40)


def test_a_fast_drag_ends_on_its_last_value(screen):
    screen.open("scene=race")
    slider = screen.page.get_by_role("slider", name="Learning rate")
    thumb = slider.bounding_box()
    screen.page.mouse.move(thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2)
    screen.page.mouse.down()
    for x in (180, 60, 150, 0):
        screen.page.mouse.move(x, thumb["y"], steps=15)
    screen.page.mouse.up()
    expect(screen.box("Learning rate")).to_have_value("1e-05")
    screen.page.wait_for_function("player.film.link.includes('c3.learning_rate=1e-05')")
    screen.page.wait_for_timeout(500)
    assert "c3.learning_rate=1e-05" in screen.page.evaluate("player.film.link")
    expect(slider).to_have_value("0")


def test_a_choice_that_arrives_after_its_option_has_gone_is_dropped(screen):
    screen.open("scene=pso-bug")
    screen.page.evaluate(
        """() => {
          const menu = [...player.projector.document.all_models].find((model) => model.label === "Show");
          menu.value = "GA1 alone";
        }"""
    )
    with screen.redrawn():
        screen.choose("Show", "Overlaid")
    assert screen.page.evaluate("player.maps.length") == 1
