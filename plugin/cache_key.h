/* Keeps ccache from restoring an object that describes another text of its sources. */
#ifndef PLUGIN_CACHE_KEY_H
#define PLUGIN_CACHE_KEY_H

/* If ccache is preprocessing the unit, makes the output depend on every byte that is read. Call it
   once the preprocessor has started. */
void extend_cache_key();

#endif
