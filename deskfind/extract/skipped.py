"""The files and folders that are left out by default, on disk and inside archives."""

_HIDDEN = "hidden files"
_SECRETS = "keys and password stores"
_LOCKS = "Office lock files"


def _table(rules: dict[str, str]) -> dict[str, str]:
    return {name: rule for rule, names in rules.items() for name in names.split(",")}


# Only names that tools make. People call their own folders build, target, vendor, env or cache.
_FOLDERS = _table(
    {
        "version-control folders": ".git,.hg,.svn,.bzr,_darcs",
        "dependency folders": "node_modules,bower_components,jspm_packages,site-packages,"
        "dist-packages,__pypackages__,.venv",
        "cache folders": "__pycache__,.cache,cachestorage,code cache,gpucache",
        "system folders": "__macosx,$recycle.bin,system volume information,lost+found",
    }
)
_FILES = _table(
    {
        "system files": "thumbs.db,ehthumbs.db,desktop.ini",
        _SECRETS: "id_rsa,id_dsa,id_ecdsa,id_ecdsa_sk,id_ed25519,id_ed25519_sk,secring.gpg,"
        "logins.json,logins-backup.json,key3.db,key4.db,signons.sqlite,login data,wallet.dat,"
        # Keynote shares this extension, so any other such file is found by name but never read.
        "ca.key,client.key,master.key,private.key,privkey.key,secret.key,server.key,ssl.key,tls.key",
    }
)
_EXTENSIONS = _table(
    {_SECRETS: "pem,ppk,p8,p12,pfx,jks,keystore,kdb,kdbx,keychain,keychain-db,kwl,psafe3,1pif,1pux"}
)


def skip_rule(name: str, is_folder: bool) -> str | None:
    """The rule that leaves out a file or folder of this name, in plain words, if any."""
    name = name.lower()
    if is_folder:
        return _FOLDERS.get(name) or (_HIDDEN if name[:1] == "." else None)
    if name[:1] == ".":
        return _HIDDEN
    if name[:2] == "~$":
        return _LOCKS
    _, dot, extension = name.rpartition(".")
    return _FILES.get(name) or (_EXTENSIONS.get(extension) if dot else None)
