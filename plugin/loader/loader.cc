/* What -fplugin=structcov.so loads once structcov is installed.

   GCC gives that spelling to dlopen, which finds the same file for every compiler, while a plugin
   fits only one. So this hands over to the plugin in the running compiler's own plugin folder. It
   includes no GCC header, because it has to load into every version. */
#include <climits>
#include <cstdio>
#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

extern "C" const char *default_plugin_dir_name(); /* GCC's */

EXPORTED int plugin_is_GPL_compatible;

extern "C" EXPORTED int plugin_init(void *arguments, void *version) {
  char path[PATH_MAX];
  (void)snprintf(path, sizeof path, "%s/structcov.so", default_plugin_dir_name());
  void *plugin = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  void *start = plugin ? dlsym(plugin, "plugin_init") : nullptr;
  if (!start) {
    (void)fprintf(stderr,
                  "structcov: no plugin is installed for this compiler (%s); install one with "
                  "'make install-plugin TARGET_CC=COMPILER'\n",
                  dlerror());
    return 1;
  }
  return reinterpret_cast<decltype(&plugin_init)>(start)(arguments, version);
}
