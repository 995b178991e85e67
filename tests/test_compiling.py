import numba
import pytest

from coverleaf.compiling import njit


def test_an_install_with_no_folder_for_a_cache_is_told_the_cure(tmp_path, monkeypatch):
    # Root may write anywhere, so Numba is given one place to try, which lies under a file.
    (tmp_path / "file").touch()
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "file/cache"))
    with pytest.raises(PermissionError, match="set NUMBA_CACHE_DIR"):
        njit(cache=True)(lambda x: 2 * x)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    assert njit(cache=True)(lambda x: 2 * x)(4) == 8
