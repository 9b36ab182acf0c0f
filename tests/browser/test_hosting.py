"""The app as it is installed and served: from a wheel, across a restart, behind nginx, and in a frame."""

import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import venv
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, player, press, serving, settle, upload
from engine.stored import saved


def test_the_wheel_serves_a_link_from_any_folder_on_loopback_only(tmp_path, page):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    venv.create(tmp_path / "clean", with_pip=True)
    tools = tmp_path / "clean" / "bin"
    subprocess.run([tools / "pip", "install", "--quiet", "--no-compile", *tmp_path.glob("*.whl")], check=True)
    notebook = (
        "from descentlab import engine; print(engine.diagnose(engine.train(engine.BuiltIn().load())).summary)"
    )
    assert subprocess.run(
        [tools / "python", "-c", notebook], cwd=tmp_path, check=True, capture_output=True
    ).stdout

    if shutil.which("npm"):
        subprocess.run(
            [tools / "descent-lab", "publish", "site"], cwd=tmp_path, check=True, capture_output=True
        )
        assert (tmp_path / "site" / "lessons" / "index.html").is_file()

    with serving(command=[tools / "descent-lab"], cwd=tmp_path) as server:
        listening = [
            link.laddr.ip
            for link in psutil.Process(server.process.pid).net_connections()
            if link.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        page.goto(f"{server.url}/lessons?lesson=overshoot")
        expect(player(page)).to_be_visible()
        page.goto(f"{server.url}/?dataset=lab_stock")
        press(page, "Play")
        expect(player(page)).to_contain_text("no prediction")
        page.goto("about:blank")


def test_playback_says_when_the_server_is_gone_and_resumes_when_it_is_back(new_page):
    page = new_page()
    with serving() as first:
        page.goto(f"{first.url}/?dataset=line&steps=1000000&learning_rate=1e-6")
        press(page, "Play")
        expect(player(page)).not_to_have_attribute("data-step", "0")
    expect(player(page)).to_contain_text("connection to the server is lost")
    frozen_at = int(player(page).get_attribute("data-step"))
    with serving(port=first.port):
        page.wait_for_function(
            "step => document.querySelector('[data-testid=player]').dataset.step > step", arg=frozen_at
        )
        expect(player(page)).not_to_contain_text("connection to the server is lost")
        page.goto("about:blank")
    # The browser itself complains of each failed request.
    new_page.faults[:] = [
        fault for fault in new_page.faults if "ERR_" not in fault and "Client Error" not in fault
    ]


@contextmanager
def nginx(site, folder):
    if not shutil.which("nginx"):
        pytest.skip("nginx is not installed")
    scratch = "".join(
        f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    Path(folder, "nginx.conf").write_text(
        f"daemon off; pid {folder}/pid; events {{}} http {{ {scratch} {site} }}"
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", f"{folder}/nginx.conf"]) as process:
        try:
            deadline = time.monotonic() + 20
            while not Path(folder, "pid").exists() and time.monotonic() < deadline:
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def shipped_site(port, *replicas):
    site = (ROOT / "deploy" / "nginx.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
    return site.replace(":8501;", f":{replicas[0].port};").replace(":8502;", f":{replicas[-1].port};")


def test_behind_a_proxy_that_strips_a_prefix_everything_works_with_no_setting(server, new_page, tmp_path):
    port, page = free_port(), new_page()
    home = f"http://127.0.0.1:{port}/user/a/proxy/8501"
    site = shipped_site(port, server).replace("location /descent/", "location /user/a/proxy/8501/")
    site = site.replace("http://descent_lab;", f"http://127.0.0.1:{server.port}/;")
    with tempfile.TemporaryDirectory() as folder, nginx(f"access_log off; {site}", folder):
        # From the one page that has no player, so that the player's files are first asked for after a move.
        page.goto(f"{home}/lessons")
        page.get_by_role("link", name="Playground").click()
        press(page, "Play")
        expect(player(page)).not_to_have_attribute("data-step", "0")
        for deep_link in ("lessons?lesson=overshoot", "compare?dataset=iris", "?dataset=iris"):
            page.goto(f"{home}/{deep_link}")
            expect(player(page)).to_have_attribute("data-step", "0")
        upload(page, "table.csv", sample_csv("apples"))
        expect(player(page)).to_contain_text("apples")
        settle(page)
        page.locator(".st-key-share button").first.click()
        expect(page.locator(".st-key-share-link code")).to_contain_text(f"{home}/?v=")
        link = page.locator(".st-key-share-link code").inner_text()
        page.get_by_role("tab", name="Saved file").click()
        with page.expect_download() as started:
            press(page, "Save to a file")
        started.value.save_as(tmp_path / "mine.descentlab")
        assert [*saved.unpack((tmp_path / "mine.descentlab").read_bytes()).files.values()] == [
            sample_csv("apples")
        ]
        page.goto(link)
        expect(page.get_by_text("table.csv").first).to_be_visible()
        page.goto("about:blank")


def test_in_another_sites_frame_a_tab_of_its_own_takes_the_upload(server, page, tmp_path):
    # To a browser, 127.0.0.2 is another site than 127.0.0.1.
    (tmp_path / "index.html").write_text(
        f'<link rel=icon href="data:,"><iframe src="{server.url}/?dataset=iris&seed=7" width=1300 height=700></iframe>'
    )
    with ThreadingHTTPServer(
        ("127.0.0.2", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as course:
        threading.Thread(target=course.serve_forever, daemon=True).start()
        try:
            page.goto(f"http://127.0.0.2:{course.server_port}/")
        finally:
            course.shutdown()
    frame = page.frame_locator("iframe")
    expect(frame.get_by_test_id("player")).to_have_attribute("data-step", "0")
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Upload in a new tab").first.click()
    expect(frame.locator("input[type=file]")).to_have_count(0)
    expect(tab := opened.value).to_have_url(re.compile("dataset=iris.*seed=7"))
    upload(tab, "table.csv", sample_csv("apples"))
    expect(player(tab)).to_contain_text("apples")


def test_replicas_behind_nginx_under_a_sub_path_keep_each_visitor_with_their_upload(new_page):
    port = free_port()
    with (
        serving(base="descent") as one,
        serving(base="descent") as two,
        tempfile.TemporaryDirectory() as folder,
    ):
        log = Path(folder, "upstreams.log")
        logging = f"log_format route '$descent_route $upstream_addr'; access_log {log} route;"
        with nginx(f"{logging} {shipped_site(port, one, two)}", folder):
            for column in ("apples", "pears"):
                page = new_page()
                page.goto(f"http://127.0.0.1:{port}/descent/")
                expect(player(page)).to_be_visible()
                upload(page, "table.csv", sample_csv(column))
                expect(player(page)).to_contain_text(column)
                settle(page)
                press(page, "Play")
                expect(player(page)).not_to_have_attribute("data-step", "0")
                page.goto("about:blank")
            # A class behind one address still spreads over both replicas.
            for _ in range(24):
                page.context.clear_cookies()
                page.request.get(f"http://127.0.0.1:{port}/descent/_stcore/health")
        routes = {tuple(line.split()) for line in log.read_text().splitlines()}
    assert len({replica for _, replica in routes}) == 2
    assert len({route for route, _ in routes}) == len(routes)


def test_two_visitors_uploads_never_mix(server, new_page):
    first, second, stranger = new_page(), new_page(), new_page()
    for page, column in ((first, "apples"), (second, "pears")):
        page.goto(server.url)
        expect(player(page)).to_be_visible()
        upload(page, "same-name.csv", sample_csv(column))
        expect(player(page)).to_contain_text(column)
    first.keyboard.press("End")
    expect(player(first)).not_to_have_attribute("data-step", "0")
    expect(player(first)).not_to_contain_text("pears")
    # The first visitor's link, whose run is by now cached, gives another visitor nothing.
    stranger.goto(first.url)
    expect(stranger.get_by_text("same-name.csv").first).to_be_visible()
    settle(stranger)
    expect(player(stranger)).to_have_count(0)


def sample_csv(column):
    return "\n".join(
        [f"{column},price", *(f"{x % 17 + 0.5},{(x % 17) * 3 + x % 5}" for x in range(60))]
    ).encode()
