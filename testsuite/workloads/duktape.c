/* Runs a script that sorts, recurses, and uses JSON and regular expressions; prints its result. */
#include <duktape.c>

static const char script[] = "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
                             "var numbers = [], seed = 1, table = {}, length = 0, i;\n"
                             "for (i = 0; i < 60000; i++) {\n"
                             "  seed = (seed * 1103515245 + 12345) % 2147483648;\n"
                             "  numbers.push(seed);\n"
                             "  table['k' + seed % 5000] = i;\n"
                             "}\n"
                             "numbers.sort(function (x, y) { return x - y; });\n"
                             "for (i = 0; i < 20; i++)\n"
                             "  length += JSON.stringify(JSON.parse(JSON.stringify(table)))\n"
                             "    .replace(/k(\\d+)/g, 'x').length;\n"
                             "fib(26) + length + numbers[5];\n";

int main(void) {
  duk_context *context = duk_create_heap_default();
  duk_eval_string(context, script);
  puts(duk_to_string(context, -1));
  duk_destroy_heap(context);
  return EXIT_SUCCESS;
}
