"""The app as it is installed and served: from a wheel, across a restart, and behind nginx."""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, player, press, serving, settle, upload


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


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_replicas_behind_nginx_under_a_sub_path_keep_each_visitor_with_their_upload(new_page):
    port = free_port()
    with (
        serving(base="descent") as one,
        serving(base="descent") as two,
        tempfile.TemporaryDirectory() as folder,
    ):
        site = (ROOT / "deploy" / "nginx.conf").read_text()
        for shipped, here in (
            (":8501;", f":{one.port};"),
            (":8502;", f":{two.port};"),
            ("listen 8080", f"listen 127.0.0.1:{port}"),
        ):
            site = site.replace(shipped, here)
        scratch = "".join(
            f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        log = Path(folder, "upstreams.log")
        logging = f"log_format route '$descent_route $upstream_addr'; access_log {log} route;"
        Path(folder, "nginx.conf").write_text(
            f"daemon off; pid {folder}/pid; events {{}} http {{ {scratch} {logging} {site} }}"
        )
        with subprocess.Popen(["nginx", "-e", "stderr", "-c", f"{folder}/nginx.conf"]) as nginx:
            try:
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
            finally:
                nginx.terminate()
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
