/* flags: -O0 */
extern int missing(void);
int main(int count, char **arguments) {
  if (0 && missing())
    return missing();
  if (count && sizeof(int) > 100)
    return missing();
  return __builtin_constant_p(count) ? missing() : sizeof(int) > 100 ? missing() : 0;
}
