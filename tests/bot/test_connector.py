"""Tests of the connection pool's TLS settings."""

import ssl

from bot.connector import create_ssl_context


def test_certificates_are_verified_without_system_store(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert not ssl.create_default_context().get_ca_certs()

    ssl_context = create_ssl_context()
    assert ssl_context.get_ca_certs()
    assert ssl_context.verify_mode is ssl.CERT_REQUIRED
