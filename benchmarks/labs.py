"""Time each lab in real Chromium against the same lab written with `interact`.

    python -m benchmarks.labs [LESSON ...]

A move is timed from the key press or click to the animation frame after the new picture has
loaded. A lab with up to 32 positions has drawn them all when its cell ran, which is part of Run
All. In a larger lab, only positions that it has not shown before count.
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import nbformat
import numpy as np
import psutil
from ipywidgets import interact
from nbformat.v4 import new_code_cell, new_notebook

from fairfold.figures.style import course_style
from fairfold.labs.frame import DRAWN_AHEAD
from fairfold_grader.build.assemble import NOTEBOOK_METADATA
from fairfold_grader.lessons.catalogue import lesson_names
from tests.browser import launch_chromium, open_notebook, run_all, started_course, wait_until_idle
from tests.lessons.labs import recipes
from tests.runner.processes import marked

MOVES = 12
ROOT = Path(__file__).resolve().parent.parent
CONTROLS = ".widget-slider, .widget-toggle-buttons, .widget-dropdown"
READ_CONTROLS = """(lab, selector) => [...lab.querySelectorAll(selector)].map(control => {
    const handle = control.querySelector(".noUi-handle"), list = control.querySelector("select");
    if (handle) return ["now", "max"].map(end => +handle.getAttribute("aria-value" + end));
    if (list) return [list.selectedIndex, list.length - 1];
    const buttons = [...control.querySelectorAll("button")];
    return [buttons.findIndex(button => button.matches(".mod-active")), buttons.length - 1];
})"""
TIME_MOVE = """(lab, [selector, which, step, to]) => new Promise(done => {
    const control = lab.querySelectorAll(selector)[which];
    const handle = control.querySelector(".noUi-handle"), list = control.querySelector("select");
    const start = performance.now();
    const loaded = () => requestAnimationFrame(() => done(performance.now() - start));
    lab.addEventListener("load", loaded, {capture: true, once: true});
    setTimeout(() => done(null), lab.matches(".fairfold-lab") ? 3000 : 60000);
    if (handle) {
        const key = step > 0 ? "ArrowRight" : "ArrowLeft";
        handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    } else if (list) {
        list.selectedIndex = to;
        list.dispatchEvent(new Event("change", {bubbles: true}));
    } else control.querySelectorAll("button")[to].click();
})"""
WATCH_DRAG = """lab => {
    window.drag = {moved: 0, loaded: 0};
    lab.addEventListener("load", () => drag.loaded = performance.now(), true);
    document.addEventListener("pointermove", () => drag.moved = performance.now(), true);
}"""


def with_interact(lab, refit):
    """The usual way: at each move, fit, make a figure, draw it and print the readouts."""
    from IPython.display import display

    def frame(**values):
        refit(**values)
        with course_style():
            figure = lab.blank()
            print(lab.show(figure, **values).readouts)
            display(figure)

    interact(frame, **{control.name: control.widget() for control in lab.controls})


def twin_notebook(lesson, names):
    cells = [
        f"%matplotlib inline\nimport sys\nsys.path.insert(0, {str(ROOT)!r})\n"
        "import matplotlib.pyplot as plt\nplt.close(plt.figure())\n"
        "from benchmarks.labs import recipes, with_interact"
    ]
    for name in names:
        cells.append(f"make, refit = recipes({lesson!r})[{name!r}]\nlab = make()\nlab")
        cells.append("with_interact(lab, refit)")
    return new_notebook(cells=list(map(new_code_cell, cells)), metadata=NOTEBOOK_METADATA)


def walk(controls):
    """Yield single steps, from control to control, onto the positions that were visited least."""
    here = tuple(now for now, _ in controls)
    visits = Counter([here])
    # Going back is no easier than a first visit only where every frame was drawn ahead.
    may_return = np.prod([last + 1 for _, last in controls]) <= DRAWN_AHEAD
    for turn in range(MOVES):
        steps = {
            (*here[:which], here[which] + step, *here[which + 1 :]): (which, step)
            for which in np.roll(range(len(here)), -turn).tolist()
            for step in (1, -1)
            if 0 <= here[which] + step <= controls[which][1]
        }
        here = min(steps, key=visits.__getitem__)
        if visits[here] and not may_return:
            return
        visits[here] += 1
        which, step = steps[here]
        yield which, step, here[which]


def move_times(page, lab, moves):
    lab.scroll_into_view_if_needed()
    times = []
    for move in moves:
        page.wait_for_timeout(150)
        times.append(lab.evaluate(TIME_MOVE, [CONTROLS, *move]))
    # A move that leaves the picture as it was has nothing to time.
    return [milliseconds for milliseconds in times if milliseconds is not None]


def lag_after_drag(page, lab):
    """Sweep a slider to and fro; return how long pictures go on arriving after the hand stops."""
    if not lab.locator(".noUi-handle").count():
        return 0
    lab.locator(".noUi-handle").first.hover()
    lab.evaluate(WATCH_DRAG)
    track = lab.locator(".noUi-base").first.bounding_box()
    page.mouse.down()
    for end in (0, 1, 0, 1):
        page.mouse.move(track["x"] + end * track["width"], track["y"], steps=20)
    page.mouse.up()
    page.wait_for_timeout(1200)
    return max(0, page.evaluate("drag.loaded - drag.moved"))


def kernel_peak_mb():
    """Linux's high-water mark of the kernel's memory."""
    family = psutil.Process().children(recursive=True)
    [kernel] = [process for process in marked("ipykernel_launcher") if process in family]
    status = Path(f"/proc/{kernel.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def close(page, server):
    url, token = server
    headers = {"Authorization": f"token {token}"}
    for session in page.request.get(f"{url}api/sessions", headers=headers).json():
        page.request.delete(f"{url}api/sessions/{session['id']}", headers=headers)
    page.close()


def measure_run_all(browser, server, lesson):
    page = open_notebook(browser, server, f"{lesson}.ipynb")
    start = time.perf_counter()
    run_all(page)
    print(f"{lesson}: Run All {time.perf_counter() - start:.1f} s, {kernel_peak_mb():.0f} MB")
    close(page, server)


def measure_labs(browser, server, folder, lesson):
    names = [name for name, (_, refit) in recipes(lesson).items() if refit]
    nbformat.write(twin_notebook(lesson, names), folder / f"twins_{lesson}.ipynb")
    page = open_notebook(browser, server, f"twins_{lesson}.ipynb")
    run_all(page)
    wait_until_idle(page)
    for position, name in enumerate(names):
        lab, twin = (page.locator(s).nth(position) for s in (".fairfold-lab", ".widget-interact"))
        twin.locator("img").wait_for()
        moves = list(walk(lab.evaluate(READ_CONTROLS, CONTROLS)))
        ours, theirs = move_times(page, lab, moves), move_times(page, twin, moves[:6])
        ratio = np.median(theirs) / np.median(ours)
        print(
            f"| {lesson[:2]} {name} | {np.median(ours):.0f} | {np.percentile(ours, 95):.0f} "
            f"| {np.median(theirs):.0f} | {ratio:.1f} | {lag_after_drag(page, lab):.0f} |"
        )
        yield ratio
    close(page, server)


def main(lessons):
    print("| Lab | Median ms | 95th percentile | `interact` | Ratio | Lag after a drag |")
    ratios = []
    with tempfile.TemporaryDirectory() as folder, launch_chromium() as browser:
        with started_course(folder) as server:
            for lesson in lessons:
                measure_run_all(browser, server, lesson)
                ratios += measure_labs(browser, server, Path(folder), lesson)
    print(f"Ratio: median {np.median(ratios):.1f}, lowest {min(ratios):.1f}")


if __name__ == "__main__":
    main(sys.argv[1:] or lesson_names())
