<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
    <mime-type type="application/x-gpuarith-workspace">
        <comment>gpuarith workspace</comment>
        <sub-class-of type="application/zip"/>
        <icon name="gpuarith"/>
        <glob pattern="*.gpuarith"/>
    </mime-type>
</mime-info>
