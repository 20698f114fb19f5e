/* What C23 adds to the types and declarations of inputs. */
#include <stdckdint.h>
#include <stddef.h>

enum gear : unsigned char { PARK, DRIVE = 200 };
struct frame {
  unsigned _BitInt(11) id : 11;
  bool is_remote;
};
constexpr int limit = 9'001;
static thread_local long mode;
extern _BitInt(24) offset;
[[nodiscard]] enum gear read_gear();
[[noreturn]] void halt();

bool narrow(_BitInt(7) a, unsigned _BitInt(13) b) { return a == -61wb && b * 3uwb == 4100uwb; }
bool members(const struct frame *f) { return f != nullptr && f->id == 0b111'1110'0101 && !f->is_remote; }
bool stubs() { return read_gear() == DRIVE && mode == limit && offset < -8'000'000; }
bool nothing(nullptr_t none, int *p, typeof(limit) n) { return p == none || n == 77'777; }
int unnamed(int, [[maybe_unused]] int b) { auto c = b ^ 0x5a5a; if (c == 123'456) halt(); return 0; }
bool checked(int a, short b) { int sum; return !ckd_add(&sum, a, b) && sum == 2'000'000'001; }
bool never(unsigned _BitInt(3) a) { int wide = a; return wide == 5 || wide > 7; }
