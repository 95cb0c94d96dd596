"""Export, edit and import table archives."""

import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile


def zip_files(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def upload_archive(gm, files):
    return gm.run_command("/table import", file=("table.zip", zip_files(files)))


async def import_archive(gm, files):
    preview = await upload_archive(gm, files)
    assert "Import" in preview.button_labels, preview
    return await gm.click_button(preview, "Import")


def read_records(files, sql_table_name):
    return [
        record
        for path, data in sorted(files.items())
        if path.startswith(f"records/{sql_table_name}/")
        for record in json.loads(data)["records"]
    ]


def edit_json_file(files, path, edit_document):
    """Return a copy of `files`, after `edit_document` has mutated the JSON document at `path`."""
    document = json.loads(files[path])
    edit_document(document)
    return files | {path: json.dumps(document).encode()}
