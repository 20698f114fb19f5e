/* Start-up code and a UART driver. Nothing here or in board.ld knows of structcov. */
#include "board.h"

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define UART_DATA REGISTER(0x40004000)
#define UART_STATE REGISTER(0x40004004)
#define UART_CONTROL REGISTER(0x40004008)
#define UART_DIVIDER REGISTER(0x40004010)
#define RESET_CONTROL REGISTER(0xe000ed0c)
enum { TRANSMITTER_FULL = 1, TRANSMITTER_ON = 1, DIVIDER_FOR_115200 = 217, RESET = 0x05fa0004 };

extern uint32_t data_load[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

void board_write_byte(char byte) {
  while (UART_STATE & TRANSMITTER_FULL)
    continue;
  UART_DATA = (uint8_t)byte;
}

static void reset(void) {
  RESET_CONTROL = RESET;
  for (;;)
    continue;
}

static void start(void) {
  const uint32_t *from = data_load;
  for (volatile uint32_t *to = data_start; to < data_end; to++)
    *to = *from++;
  for (volatile uint32_t *to = bss_start; to < bss_end; to++)
    *to = 0;
  UART_DIVIDER = DIVIDER_FOR_115200;
  UART_CONTROL = TRANSMITTER_ON;
  main();
  reset();
}

__attribute__((section(".vectors"), used)) static const struct {
  uint32_t *stack;
  void (*start)(void), (*nmi)(void), (*fault)(void);
} vectors = {stack_top, start, reset, reset};
