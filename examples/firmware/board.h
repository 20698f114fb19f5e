/* What the tests need of Arm's MPS2 board, which QEMU emulates. */
#ifndef BOARD_H
#define BOARD_H

/* Sends a byte through the first UART. */
void board_write_byte(char byte);

/* The start-up code calls this, and resets the board when it returns. */
int main(void);

#endif
