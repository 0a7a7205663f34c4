import shutil
import subprocess

import pytest

from support.browser import QUICK_CHROMIUM
from support.crawling import crawled
from support.html import PROSE, page


def has_user_namespaces():
    command = ["unshare", "--map-user=65534", "--map-group=65534", "unshare", "--user", "true"]
    return shutil.which("unshare") and not subprocess.run(command, check=False).returncode


def test_the_browser_has_its_sandbox_even_for_root(serve, tmp_path):
    if not QUICK_CHROMIUM or not has_user_namespaces():
        pytest.skip("needs chromium on PATH, and user namespaces")
    browser, launches = tmp_path / "browser", tmp_path / "launches"
    browser.write_text(f'#!/bin/sh\necho "$@" >> {launches}\nexec {QUICK_CHROMIUM} "$@"\n')
    browser.chmod(0o700)
    site = serve({"/": page("Larch", PROSE * 2 + "<script>document.write(6 * 7)</script>")})
    assert "42" in crawled(site, plan={"browser_path": str(browser)}, render="always").text("/")
    assert "--no-sandbox" not in launches.read_text()
