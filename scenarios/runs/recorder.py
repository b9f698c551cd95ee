"""Saving a run to its folder, and restoring it, so that a kill at any moment is safe.

Any lineage is written before the history, and that before the checkpoint that counts on both.
log.csv is only ever written, from the history, so nothing that a spreadsheet does to it can harm a run.
"""

import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from evolution import Generation
from evolution.search import Search
from gridvision.atomic_writes import BUSY_FILE_TIMEOUT, move, replacing
from gridvision.errors import GridvisionError, PluginError, reason
from gridvision.files import write_text
from scenarios.config.documents import Table, to_json
from scenarios.plugins.read_records import record_of
from scenarios.runs.ecosystem import Ecosystem
from scenarios.runs.fingerprints import changes_since, fingerprint
from scenarios.runs.folders import FOUNDERS, Founders, clear_all_drafts, write_settings
from scenarios.runs.migration import migrate_search
from scenarios.storage.archives import load_archive, save_archive
from scenarios.storage.checkpoints import CHECKPOINT, EARLIER_CHECKPOINT, START_AGAIN, read_checkpoint
from scenarios.storage.runs import FORMAT, LOG, MANIFEST, RESULT, SETTINGS, Run

log = logging.getLogger("gridvision")


class Recorder:
    """Saves a search into a run folder that is locked. `again` is the command that takes the work up after a fault."""

    def __init__(self, run: Run, search: Search | Ecosystem, again: str = "") -> None:
        self.run = run
        self.search = search
        self.again = again
        self.unsaved: list[Generation] = []
        self._fingerprint = fingerprint(run.scenario)
        self._newest_is_whole = self._log_is_whole = self._finished = False

    def restore(self) -> None:
        """Put the search where it was last saved, or at its start. The folder is not changed."""
        checkpoint = read_checkpoint(self.run.path)
        if checkpoint is None:
            self.search.begin(self._founders() if self.run.manifest.get("founded") else ())
            return
        if changes := ", ".join(changes_since(checkpoint["fingerprint"], self.run.scenario)):
            raise GridvisionError(
                f"{self.run.path / SETTINGS}: has changed since the run was saved: {changes}. Change it back, "
                f"or start a new run from this one with: gridvision evolve SCENARIO --from {self.run.path}"
            )
        if self.run.roles != self.run.scenario.evolving:
            raise GridvisionError(f"{self.run.path / MANIFEST}: roles: must be {list(self.run.scenario.evolving)}.")
        try:
            self._go_back_to(checkpoint)
        except GridvisionError as error:
            self._try_earlier_checkpoint(error)

    def _founders(self) -> Founders:
        founders = load_archive(self.run.path / FOUNDERS).get("founders")
        if founders is None:
            raise GridvisionError(f"{self.run.path / FOUNDERS}: holds no founders. Start the run again with --from.")
        return founders

    def _go_back_to(self, checkpoint: Table) -> None:
        self.search.restore(migrate_search(checkpoint["search"], self.run.scenario.evolution))
        for number in range(self.search.generation):
            _ = self.run.history[number]
        for role in self.run.roles if self.run.scenario.evolution.lineage and self.search.generation else ():
            self.run.lineage(role).records(self.search.generation)

    def _try_earlier_checkpoint(self, problem: GridvisionError) -> None:
        """In a copy that was made while the run went on, the newest checkpoint may be ahead of the history."""
        try:
            earlier = load_archive(self.run.path / EARLIER_CHECKPOINT)
            if earlier.get("fingerprint") != load_archive(self.run.path / CHECKPOINT).get("fingerprint"):
                raise problem
            self._go_back_to(earlier)
        except GridvisionError:
            raise GridvisionError(f"{problem} {START_AGAIN}") from None
        log.warning("%s Using the earlier checkpoint.", problem)

    def rewind(self, new_length: bool = False) -> None:
        """Make the folder agree with the search, and save it. A finished run is left as it is, until it goes on."""
        self._finished = self._ends_here()
        with self.writing():
            clear_all_drafts(self.run.path)
            if self._finished:
                return
            (self.run.path / RESULT).unlink(missing_ok=True)
            self._bring_format_up_to_date()
            self.run.history.cut(self.search.generation)
        self.save(new_length)

    def save(self, new_length: bool = False) -> None:
        """With `new_length`, the run's settings are written too."""
        reads = record_of(self.run.scenario.files)
        with self.writing():
            if reads and reads != self.run.manifest.get("reads"):
                self.run.manifest["reads"] = reads
                write_text(self.run.path / MANIFEST, to_json(self.run.manifest))
            if self._finished:
                self._go_past_the_end()
            else:
                if new_length:
                    write_settings(self.run.path / SETTINGS, self.run.scenario)
                self._save_generations()
                self._save_checkpoint()
        self._update_log()
        self.unsaved = []

    def save_history(self) -> None:
        """Keep what can be kept of a search that broke off in the middle of a step."""
        if self.unsaved and not self._finished:
            with suppress(GridvisionError, OSError):
                self._save_generations()
                self._update_log()

    def rewrite_log(self) -> None:
        """If a spreadsheet still holds it, that must not keep the run from its champions."""
        try:
            self._write_log(self.run.history, append=False, patience=BUSY_FILE_TIMEOUT)
        except GridvisionError as error:
            log.warning("%s To bring it up to date: %s", error, self.again)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Give the cure with any failure to write."""
        cure = f"What was saved is safe. After you fix that, run: {self.again}"
        try:
            yield
        except PluginError:
            raise
        except OSError as error:
            raise GridvisionError(f"{self.run.path}: cannot be written: {reason(error)}.\n{cure}") from None
        except GridvisionError as error:
            raise GridvisionError(f"{error}\n{cure}") from None

    def _save_generations(self) -> None:
        for index, role in enumerate(self.run.roles if self.unsaved and self.unsaved[0].individuals else ()):
            genome = self.run.scenario.controllers[role].genome
            assert genome
            self.run.lineage(role).extend([(each.number, each.individuals[index]) for each in self.unsaved], genome)
        self.run.history.extend([replace(each, individuals=()) for each in self.unsaved])

    def _state(self) -> Table:
        return {"fingerprint": self._fingerprint, "search": self.search.state()}

    def _ends_here(self) -> bool:
        """Whether the run is finished, at the very generation that the search has reached."""
        with suppress(GridvisionError):
            result = self.run.result
            return result is not None and result["generation"] == self.run.generation == self.search.generation - 1
        return False

    def _go_past_the_end(self) -> None:
        """A finished run gives up its result only when all of the first save that outdates it is on disk."""
        folder, length = self.run.path, len(self.run.history)
        with replacing(folder / CHECKPOINT) as checkpoint, replacing(folder / SETTINGS) as settings:
            try:
                write_settings(settings, self.run.scenario)
                save_archive(checkpoint, self._state())
                self._bring_format_up_to_date()
                self._save_generations()
            except (GridvisionError, OSError):
                if len(self.run.history) > length:
                    self.run.history.cut(length)
                raise
            (folder / RESULT).unlink()
            self._finished = False
        self._newest_is_whole = True

    def _bring_format_up_to_date(self) -> None:
        if self.run.manifest.get("format") != FORMAT:  # so that an earlier release refuses the new checkpoint
            self.run.manifest["format"] = FORMAT
            write_text(self.run.path / MANIFEST, to_json(self.run.manifest))

    def _save_checkpoint(self) -> None:
        newest, earlier = self.run.path / CHECKPOINT, self.run.path / EARLIER_CHECKPOINT
        state = self._state()
        if self._newest_is_whole and newest.exists():
            move(newest, earlier)
        elif not earlier.exists():
            save_archive(earlier, state)
        self._newest_is_whole = False
        save_archive(newest, state)
        self._newest_is_whole = True

    def _update_log(self) -> None:
        """On Windows a spreadsheet locks the file that it shows. The run goes on, and the log catches up later."""
        append = self._log_is_whole and (self.run.path / LOG).exists()
        if self.unsaved or not append:
            self._log_is_whole = False
            with suppress(GridvisionError):
                self._write_log(self.unsaved if append else self.run.history, append, patience=0)
                self._log_is_whole = True

    def _write_log(self, generations: Iterable[Generation], append: bool, patience: float) -> None:
        with replacing(self.run.path / LOG, patience) as draft:
            if append:
                shutil.copyfile(self.run.path / LOG, draft)
            with draft.open("a", encoding="utf-8", newline="\n") as file:
                if not append:
                    print(*self.run.columns, sep=",", file=file)
                for row in self.run.rows(generations):
                    cells = (round(cell, 6) if isinstance(cell, float) else cell for cell in row.values())
                    print(*cells, sep=",", file=file)
