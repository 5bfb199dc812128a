<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.deskfind.deskfind</id>
  <name>deskfind</name>
  <summary>Search inside your files, and see why each one ranks as it does</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Search the text of documents, PDFs, mail, archives and source code as you type. The index
      follows your folders as they change, and nothing of your files leaves the computer.
    </p>
    <p>Each result shows the passages that matched, and what each word added to its score.</p>
  </description>
  <launchable type="desktop-id">deskfind.desktop</launchable>
  <provides>
    <binary>deskfind</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
