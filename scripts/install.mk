# Installs, uninstalls and packages what the Makefile built. docs/install.md describes the targets.
PREFIX ?= /usr/local
# Whether to link the plugin into the places, outside PREFIX, where the compiler looks for it.
COMPILER_LINKS ?= $(if $(filter /usr /usr/ /usr/local /usr/local/,$(PREFIX)),yes,no)

INSTALL_TARGETS := install install-plugin uninstall uninstall-plugin
.PHONY: $(INSTALL_TARGETS) dist deb
$(foreach name,BUILD TARGET_CC VERSION PREFIX DESTDIR COMPILER_LINKS, \
	$(eval $(INSTALL_TARGETS) dist deb: export $(name) := $$($(name))))

install deb: all $(BUILD)/loader.so $(BUILD)/structcov.1
install-plugin: $(BUILD)/structcov.so
deb: | $(BUILD)/deb-packages.checked

$(INSTALL_TARGETS):
	@scripts/install $@

dist:
	@scripts/dist

deb:
	@scripts/debian/build

$(BUILD)/loader.so: $(BUILD)/plugin/loader/loader.o
	$(CC) -shared $(LDFLAGS) $^ -o $@

# After `all`, because the help of some commands comes from another executable.
$(BUILD)/structcov.1: all
	scripts/manual/write $(BUILD)/structcov >$@

# `structcov qualify` looks for its suite beside itself, and else where `install` puts it.
$(BUILD)/structcov: | $(BUILD)/validation
$(BUILD)/validation:
	@mkdir -p $(@D) && ln -sfn '$(CURDIR)/testsuite' $@
