# make install and make uninstall, for the SUBDIRS so far. Both take PREFIX and INSTALL_ROOT, and
# qmake's own PREFIX is the default.
isEmpty(PREFIX): PREFIX = /usr/local
CONFIG(debug, debug|release): GA_PRODUCTS = $$GA_OUT/debug
else: GA_PRODUCTS = $$GA_OUT

# Only make's command line counts: conda and Termux keep a PREFIX of their own in the environment.
CHOSEN_PREFIX = "$(if $(filter command line,$(origin PREFIX)),$(PREFIX),$$PREFIX)"
for(action, $$list(install uninstall)) {
    $${action}.commands = @$$shell_quote($$GA_ROOT/scripts/lib/install.sh) $$action \
        $$shell_quote($$GA_PRODUCTS) \'$$CHOSEN_PREFIX\' \'$(INSTALL_ROOT)\' $$SUBDIRS
    QMAKE_EXTRA_TARGETS += $$action
}
for(part, SUBDIRS) {
    path = $$eval($${part}.subdir) $$eval($${part}.file)
    install.depends += sub-$$replace(path, [/.], -)
}
