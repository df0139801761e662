"""A visitor's own table: upload it, see what was read, then train on it."""

import asyncio
from functools import partial
from html import escape
from typing import Any

import panel as pn
import panel_material_ui as pmui

from optiscope.app.page.fields import WIDE, Control, Menu, note, text_button
from optiscope.app.page.form import Form
from optiscope.app.page.visit import Visit
from optiscope.surfaces import SettingError
from optiscope.surfaces.dataset import Dataset, Layout, from_sheet
from optiscope.surfaces.sheet import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, read_sheet
from optiscope.surfaces.tasks import OwnTable

LIMITS = f"A CSV file of up to {MAX_BYTES / 1e6:g} MB, {MAX_ROWS:,} rows and {MAX_COLUMNS} columns."


class Upload:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.layout = visit, Layout()
        self.name, self.content = "", b""
        self.data: Dataset | None = None
        self._readings = 0
        self.file = pmui.FileInput(
            label="Upload a CSV",
            accept=".csv,.tsv,.txt,.data",
            max_file_size=MAX_BYTES,
            size="small",
            variant="outlined",
            **WIDE | {"margin": (8, 0)},
        )
        self.file.param.watch(self._receive, "value", onlychanged=False)
        self.target = Menu("Target column", lambda place: self._read(self.layout.but(target=place)))
        self.form = Form(lambda: self.layout, self._read, "reading options", without=("target",))
        self.form.show(self.layout)
        self.account = Control(note(escape(LIMITS)))
        self.train = text_button(
            "Train on this table", lambda: self.account.attempt(self._train), variant="contained", margin=(6, 0)
        )
        self.target.view.visible = self.train.visible = False
        self.view = pn.Column(
            self.file, self.target.view, self.account.view, self.form.view, self.form.fold, self.train, **WIDE
        )

    def _receive(self, event: Any) -> None:
        if event.new is not None:
            self.name, self.content = str(self.file.filename), bytes(event.new)
            self._read(Layout())

    def _read(self, layout: Layout) -> None:
        self.layout, self._readings = layout, self._readings + 1
        self.form.show(layout)
        self.visit.spawn(self._preview(self.content, layout, self._readings))

    async def _preview(self, content: bytes, layout: Layout, reading: int) -> None:
        names, data, complaint = [], None, ""
        try:
            sheet = await asyncio.to_thread(read_sheet, content, layout.header, layout.decimal)
            names = [column.name for column in sheet.columns]
            data = await asyncio.to_thread(from_sheet, sheet, layout)
        except SettingError as error:
            complaint = str(error)
        if reading == self._readings:
            await self.visit.on_page(partial(self._show, names, data, complaint))

    def _show(self, names: list[str], data: Dataset | None, complaint: str) -> None:
        self.data = data
        if names:
            # Panel would turn “:material/x:” in a label into an icon.
            options = {name.replace(":", "꞉"): name for name in names}
            self.target.show(options, self.layout.target if self.layout.target in names else names[-1])
        self.target.view.visible, self.train.visible = bool(names), data is not None
        self.account.view[0].object = escape(f"{self.name}: {data.account if data else ''}")
        self.account.complain(complaint)

    def _train(self) -> None:
        if self.data:
            self.visit.show(self.visit.scene.on(OwnTable(self.data)))
            self.train.visible = False
            self.account.view[0].object = escape(self.name)
