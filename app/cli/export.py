"""`optiscope export`: a scene as a file, or the lessons as a site."""

from argparse import Namespace
from pathlib import Path

from optiscope.app.cli.options import lessons_folder, reading, with_progress
from optiscope.app.export import export
from optiscope.surfaces import SettingError


def main(options: Namespace) -> None:
    output = Path(options.output)
    if options.site:
        from optiscope.app.export.site import write_site
        from optiscope.app.lesson import lessons

        found, faults = lessons(lessons_folder(options))
        if faults:
            raise SettingError("\n".join(faults))
        output = with_progress(write_site(found, output))
    else:
        given = reading(options)
        cue = given.cue.but(step=given.cue.parse("step", options.step)) if options.step else given.cue
        output.write_bytes(with_progress(export(output.suffix.lstrip(".").lower(), given.scene, cue, given.look)))
    print(f"Wrote {output}")
