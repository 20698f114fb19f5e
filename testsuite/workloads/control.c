/* A traction motor's controller against a simulated vehicle: sensor checks, filters, lookup tables,
   fault debouncing, a state machine, a PI loop and bus frames. Prints a checksum of the frames. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { TICKS = 4000000, DRIVE_CYCLE = 20000, FRAME_PERIOD = 10, FRAME_SIZE = 8 };
enum sensor { PEDAL_A, PEDAL_B, SPEED, CURRENT, VOLTAGE, THERMISTOR, SENSOR_COUNT };
enum fault { SENSOR_RANGE, PEDAL_MISMATCH, OVERCURRENT, UNDERVOLTAGE, OVERHEAT, FAULT_COUNT };
enum mode { OFF, PRECHARGE, READY, DRIVE, REGENERATE, LIMP, SHUTDOWN, MODE_COUNT };

struct inputs {
  int32_t raw[SENSOR_COUNT];
  bool key, brake;
};

struct filter {
  int32_t history[3], state;
};

struct monitor {
  int32_t count;
  bool is_active;
};

struct controller {
  struct filter filters[SENSOR_COUNT];
  struct monitor monitors[FAULT_COUNT];
  int32_t value[SENSOR_COUNT];
  int32_t temperature, demand, integral, duty, ticks_in_mode;
  enum mode mode;
  bool is_fan_on;
};

struct point {
  int32_t x, y;
};

static const struct {
  int32_t low, high, shift;
} sensors[SENSOR_COUNT] = {{100, 4000, 2},   {100, 4000, 2}, {-50, 12000, 3},
                           {-3000, 3000, 1}, {-50, 4500, 4}, {80, 4000, 6}};
static const struct {
  int32_t rise, limit;
} debouncing[FAULT_COUNT] = {{4, 40}, {2, 100}, {10, 50}, {1, 200}, {1, 500}};
static const struct point celsius[] = {{200, 150}, {400, 120}, {700, 95}, {1100, 72},
                                       {1700, 50}, {2500, 25}, {3300, 0}, {3900, -40}};
static const struct point pedal_map[] = {{400, 0},    {800, 60},   {1500, 250},
                                         {2400, 600}, {3200, 900}, {3600, 1000}};
static const struct point current_limit[] = {{0, 2000},    {3000, 2000}, {4500, 1500},
                                             {6000, 1100}, {8000, 800},  {11000, 0}};
static const struct point derating[] = {{80, 1000}, {95, 800}, {110, 400}, {125, 0}};

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
  if (value < low)
    return low;
  return value > high ? high : value;
}

static int32_t look_up(const struct point *table, int count, int32_t x) {
  if (x <= table[0].x)
    return table[0].y;
  for (int i = 1; i < count; i++)
    if (x < table[i].x)
      return table[i - 1].y +
             (table[i].y - table[i - 1].y) * (x - table[i - 1].x) / (table[i].x - table[i - 1].x);
  return table[count - 1].y;
}

static int32_t median(int32_t a, int32_t b, int32_t c) {
  if ((a <= b && b <= c) || (c <= b && b <= a))
    return b;
  if ((b <= a && a <= c) || (c <= a && a <= b))
    return a;
  return c;
}

static int32_t smooth(struct filter *filter, int32_t sample, int32_t shift) {
  int32_t *history = filter->history;
  history[2] = history[1];
  history[1] = history[0];
  history[0] = sample;
  filter->state += (median(history[0], history[1], history[2]) * 64 - filter->state) / (1 << shift);
  return filter->state / 64;
}

static void debounce(struct controller *controller, enum fault fault, bool is_present) {
  struct monitor *monitor = &controller->monitors[fault];
  if (is_present) {
    monitor->count += debouncing[fault].rise;
    if (monitor->count >= debouncing[fault].limit) {
      monitor->count = debouncing[fault].limit;
      monitor->is_active = true;
    }
  } else if (monitor->count > 0 && --monitor->count == 0) {
    monitor->is_active = false;
  }
}

static void acquire(struct controller *controller, const struct inputs *inputs) {
  bool is_out_of_range = false;
  for (int s = 0; s < SENSOR_COUNT; s++) {
    if (inputs->raw[s] < sensors[s].low || inputs->raw[s] > sensors[s].high)
      is_out_of_range = true;
    else
      controller->value[s] = smooth(&controller->filters[s], inputs->raw[s], sensors[s].shift);
  }
  debounce(controller, SENSOR_RANGE, is_out_of_range);
  controller->temperature = look_up(celsius, COUNT(celsius), controller->value[THERMISTOR]);
}

static void supervise(struct controller *controller) {
  const int32_t *value = controller->value;
  bool is_live = controller->mode != OFF && controller->mode != PRECHARGE;
  debounce(controller, PEDAL_MISMATCH, abs(value[PEDAL_A] - value[PEDAL_B]) > 200);
  debounce(controller, OVERCURRENT, value[CURRENT] > 2400 || value[CURRENT] < -1200);
  debounce(controller, UNDERVOLTAGE, is_live && value[VOLTAGE] < 2800);
  debounce(controller, OVERHEAT, controller->temperature > 115);
  if (controller->temperature > 70)
    controller->is_fan_on = true;
  else if (controller->temperature < 60)
    controller->is_fan_on = false;
}

static enum mode next_mode(const struct controller *controller, const struct inputs *inputs) {
  const struct monitor *faults = controller->monitors;
  bool is_severe = faults[OVERCURRENT].is_active || faults[UNDERVOLTAGE].is_active;
  bool is_degraded = faults[SENSOR_RANGE].is_active || faults[PEDAL_MISMATCH].is_active ||
                     faults[OVERHEAT].is_active;
  bool is_pressed = controller->value[PEDAL_A] > 450, is_moving = controller->value[SPEED] > 100;
  if (controller->mode != OFF && (is_severe || !inputs->key) && controller->mode != SHUTDOWN)
    return SHUTDOWN;
  switch (controller->mode) {
  case OFF:
    return inputs->key && !is_pressed ? PRECHARGE : OFF;
  case PRECHARGE:
    if (controller->value[VOLTAGE] > 3400)
      return READY;
    return controller->ticks_in_mode > 1000 ? SHUTDOWN : PRECHARGE;
  case READY:
    return is_pressed && !inputs->brake && !is_degraded ? DRIVE : READY;
  case DRIVE:
    if (is_degraded)
      return LIMP;
    return inputs->brake || !is_pressed ? REGENERATE : DRIVE;
  case REGENERATE:
    return !is_moving || (is_pressed && !inputs->brake) ? READY : REGENERATE;
  case LIMP:
    return !is_degraded && controller->ticks_in_mode > 500 ? READY : LIMP;
  default:
    return controller->ticks_in_mode > 200 && !is_severe ? OFF : SHUTDOWN;
  }
}

static int32_t wanted_current(const struct controller *controller, bool is_braking) {
  const int32_t *value = controller->value;
  if (controller->mode == REGENERATE)
    return value[VOLTAGE] > 4100 ? 0 : -clamp(value[SPEED] / 4, 0, is_braking ? 900 : 250);
  if (controller->mode != DRIVE && controller->mode != LIMP)
    return 0;
  int32_t pedal = value[PEDAL_A] < value[PEDAL_B] ? value[PEDAL_A] : value[PEDAL_B];
  int32_t current = look_up(current_limit, COUNT(current_limit), value[SPEED]) *
                    look_up(pedal_map, COUNT(pedal_map), pedal) / 1000;
  current = current * look_up(derating, COUNT(derating), controller->temperature) / 1000;
  return controller->mode == LIMP ? clamp(current, 0, 400) : current;
}

static void regulate(struct controller *controller, int32_t wanted) {
  controller->demand += clamp(wanted - controller->demand, -20, 8);
  if (controller->mode < DRIVE || controller->mode == SHUTDOWN) {
    controller->integral = controller->duty = 0;
    return;
  }
  int32_t error = controller->demand - controller->value[CURRENT];
  int32_t duty = error / 4 + controller->integral / 64;
  /* The integral must not wind up while the output is at a limit. */
  if ((duty < 1000 || error < 0) && (duty > -1000 || error > 0))
    controller->integral += error;
  controller->duty = clamp(duty, -1000, 1000);
}

static void control(struct controller *controller, const struct inputs *inputs) {
  acquire(controller, inputs);
  supervise(controller);
  enum mode next = next_mode(controller, inputs);
  controller->ticks_in_mode = next == controller->mode ? controller->ticks_in_mode + 1 : 0;
  controller->mode = next;
  regulate(controller, wanted_current(controller, inputs->brake));
}

static uint8_t crc8(const uint8_t *bytes, int size) {
  uint8_t crc = 0xff;
  for (int i = 0; i < size; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++)
      crc = (uint8_t)(crc & 0x80 ? crc << 1 ^ 0x1d : crc << 1);
  }
  return crc ^ 0xff;
}

static void pack_status(const struct controller *controller, uint8_t *frame) {
  frame[0] = (uint8_t)(controller->mode | (controller->is_fan_on ? 0x80 : 0));
  frame[1] = 0;
  for (int f = 0; f < FAULT_COUNT; f++)
    if (controller->monitors[f].is_active)
      frame[1] |= (uint8_t)(1 << f);
  frame[2] = (uint8_t)controller->value[SPEED];
  frame[3] = (uint8_t)(controller->value[SPEED] / 256);
  frame[4] = (uint8_t)(controller->value[CURRENT] / 16);
  frame[5] = (uint8_t)(controller->value[VOLTAGE] / 32);
  frame[6] = (uint8_t)(controller->temperature + 40);
  frame[7] = crc8(frame, FRAME_SIZE - 1);
}

struct vehicle {
  int32_t pedal, target, momentum, current, voltage, heat;
  uint32_t noise;
};

static int32_t random_below(struct vehicle *vehicle, int32_t limit) {
  vehicle->noise = vehicle->noise * 1103515245 + 12345;
  return (int32_t)(vehicle->noise >> 16) % limit;
}

static void simulate(struct vehicle *vehicle, const struct controller *controller, int32_t tick,
                     struct inputs *inputs) {
  int32_t phase = tick % DRIVE_CYCLE;
  if (phase % 1000 == 0)
    vehicle->target = phase < 1000 || phase > 16000 ? 300 : 300 + random_below(vehicle, 3400);
  inputs->key = phase < 19500;
  inputs->brake = phase > 17000;
  vehicle->pedal += clamp(vehicle->target - vehicle->pedal, -15, 15);
  vehicle->current += (controller->duty * 3 - vehicle->current) / 8;
  vehicle->momentum = clamp(vehicle->momentum + vehicle->current - vehicle->momentum / 4096 -
                                (inputs->brake ? 900 : 20),
                            0, 11000 * 512);
  vehicle->voltage +=
      ((controller->mode == OFF ? 0 : 3900 - vehicle->current / 4) - vehicle->voltage) / 32;
  vehicle->heat += abs(vehicle->current) - vehicle->heat / (controller->is_fan_on ? 6000 : 12000);
  const int32_t ideal[SENSOR_COUNT] = {
      vehicle->pedal,   vehicle->pedal,   vehicle->momentum / 512,
      vehicle->current, vehicle->voltage, clamp(2600 - vehicle->heat / 2500, 150, 3900)};
  for (int s = 0; s < SENSOR_COUNT; s++)
    inputs->raw[s] = ideal[s] + random_below(vehicle, 16) - 8;
  if (tick % 70000 > 69700) /* a loose contact */
    inputs->raw[PEDAL_B] = random_below(vehicle, 600);
}

int main(void) {
  static struct controller controller;
  struct vehicle vehicle = {.pedal = 300, .noise = 1};
  unsigned long checksum = 0, ticks_in[MODE_COUNT] = {0};
  for (int32_t tick = 0; tick < TICKS; tick++) {
    struct inputs inputs;
    simulate(&vehicle, &controller, tick, &inputs);
    control(&controller, &inputs);
    ticks_in[controller.mode]++;
    if (tick % FRAME_PERIOD == 0) {
      uint8_t frame[FRAME_SIZE];
      pack_status(&controller, frame);
      checksum = checksum * 31 + frame[FRAME_SIZE - 1];
    }
  }
  for (int mode = 0; mode < MODE_COUNT; mode++)
    printf("%lu ", ticks_in[mode]);
  printf("%lx\n", checksum);
  return EXIT_SUCCESS;
}
