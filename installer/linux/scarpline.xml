<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-scarpline-project">
    <comment>Scarpline project</comment>
    <comment xml:lang="es">Proyecto de Scarpline</comment>
    <comment xml:lang="id">Proyek Scarpline</comment>
    <icon name="scarpline"/>
    <glob pattern="*.scarpline"/>
  </mime-type>
</mime-info>
