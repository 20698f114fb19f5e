/* Forty functions in the style of an engine, brake and body controller. */
#include <stdbool.h>
#include <stdint.h>

typedef uint8_t u8; typedef uint16_t u16; typedef uint32_t u32; typedef int16_t s16; typedef int32_t s32;
enum gear { PARK, REVERSE, NEUTRAL, DRIVE, SPORT };
enum power { OFF, ACCESSORY, RUN, CRANK, FAULT };
struct wheel { u16 speed; s16 slip; unsigned valid : 1, locked : 1, wear : 3; };
struct frame { u32 id; u8 length, data[8]; };
struct dtc { u16 code; u8 status, count, age; };
struct pid { float gain, sum, low, high; bool frozen; };
struct cell { u16 millivolts; s16 celsius; bool bleeding; };

extern enum gear gear; extern enum power power;
extern u16 speed, rpm, battery_mv, pedal, brake_bar, set_speed, gap_dm, lux, fuel_ml;
extern s16 coolant, ambient, steering, yaw, torque, oil, cabin, slope;
extern bool belt, door, hood, key, brake, clutch, trailer, raining, crash, cruise_on, charging;
extern u32 faults, odometer, now_ms;
extern struct wheel wheels[4]; extern struct dtc dtcs[4]; extern struct cell cells[4];
extern volatile u16 adc_status, adc_data;
static u8 lamp, fan, wiper, mode, session, security, ratio;
static const s16 axis[6] = {-400, -100, 200, 600, 900, 1200}, curve[6] = {90, 70, 45, 20, 8, 0};
u16 read_adc(u8 channel); bool read_pin(u8 pin); int nvm_read(u16 block, u32 *value); void report(u16 code);

static s32 clamp(s32 x, s32 low, s32 high) { return x < low ? low : x > high ? high : x; }
bool belt_chime(void) { return power == RUN && !belt && speed > 100; }
bool may_crank(void) { return key && (gear == PARK || gear == NEUTRAL) && (brake || clutch) && !hood && battery_mv > 9500; }
u8 fuel_lamp(void) { if (fuel_ml < 3000) return 2; if (fuel_ml < 7000 && slope > -50 && slope < 50) return 1; return 0; }
s16 slew(s16 want, s16 have, u8 step) { if (want > have + step) return have + step; if (want < have - step) return have - step; return want; }
bool debounce(bool raw) {
  static u8 count; static bool state;
  if (raw == state) count = 0; else if (++count >= 5) { state = raw; count = 0; }
  return state;
}
void fan_control(void) {
  if (coolant > 1050 || (faults & 4)) fan = 3;
  else if (coolant > 980 && speed < 600) fan = 2;
  else if (coolant > 920 || (fan > 0 && coolant > 880)) fan = 1;
  else fan = 0;
}
s16 warm_up(s16 t) {
  if (t <= axis[0]) return curve[0];
  for (int i = 1; i < 6; i++)
    if (t < axis[i]) return curve[i - 1] + (curve[i] - curve[i - 1]) * (t - axis[i - 1]) / (axis[i] - axis[i - 1]);
  return curve[5];
}
u8 crc8(const struct frame *f) {
  u8 crc = 0xff;
  for (int i = 0; i < f->length && i < 8; i++) {
    crc ^= f->data[i];
    for (int b = 0; b < 8; b++) crc = crc & 0x80 ? crc << 1 ^ 0x1d : crc << 1;
  }
  return crc;
}
bool pedal_plausible(void) {
  u16 a = read_adc(0), b = read_adc(1);
  if (a < 200 || a > 3900 || b < 100 || b > 1950) { report(0x2138); return false; }
  return a - 2 * b < 80 && 2 * b - a < 80;
}
float pid_step(struct pid *p, float error) {
  if (!p->frozen && (error > 0.5f || error < -0.5f)) p->sum += error;
  float out = p->gain * error + p->sum;
  if (out > p->high) { p->frozen = true; return p->high; }
  if (out < p->low) { p->frozen = true; return p->low; }
  p->frozen = false; return out;
}
u16 reference_speed(void) {
  u32 sum = 0; u8 n = 0;
  for (int w = 0; w < 4; w++) if (wheels[w].valid && !wheels[w].locked && wheels[w].speed < 3000) { sum += wheels[w].speed; n++; }
  return n >= 2 ? sum / n : 0xffff;
}
int abs_valve(const struct wheel *w) {
  if (!w || !w->valid || speed < 50 || brake_bar < 5) return 0;
  if (w->slip > 250 || (w->locked && speed > 150)) return -1;
  return w->slip > 120 && w->wear < 6 ? 1 : 2;
}
void headlamps(void) {
  if (power != RUN && power != CRANK) lamp = door && lux < 50 ? 1 : 0;
  else if (lux < 400 || (raining && wiper > 1)) lamp = speed > 600 && lux < 20 && !read_pin(3) ? 3 : 2;
  else if (lux > 900) lamp = 1;
}
void wipers(u8 stalk, u8 drops) {
  switch (stalk) {
  case 0: wiper = 0; break;
  case 1: wiper = drops > 200 ? 3 : drops > 90 && speed > 0 ? 2 : drops > 20; break;
  case 2: wiper = speed == 0 && gear == PARK ? 1 : 2; break;
  default: wiper = 3;
  }
  if (hood || (ambient < -50 && power == ACCESSORY)) wiper = 0;
}
u16 sample(void) { if ((adc_status & 0x8001) == 1 && adc_data != 0xfff) return adc_data; return adc_status & 2 ? 0 : 0xffff; }
bool restore_odometer(void) {
  u32 a = 0, b = 0;
  if (nvm_read(1, &a) != 0 || nvm_read(2, &b) != 0) return false;
  if (a != ~b || a > 9999999) { report(0x602); return false; }
  if (a > odometer) odometer = a;
  return true;
}
int alive_counter(const struct frame *f) {
  static u8 last, errors;
  u8 step = (f->data[0] - last) & 15; last = f->data[0] & 15;
  if (step == 0 || step > 2) { if (errors < 10) errors++; } else if (errors > 0) errors--;
  return errors >= 3 && power == RUN;
}
bool unlock(u32 seed, u32 answer) {
  if (session != 3 || now_ms < 10000) return false;
  if (seed != 0 && answer == ((seed << 3 | seed >> 29) ^ 0x5a17c3e9)) { security = 1; return true; }
  return false;
}
int limp_home(void) { if (mode != 1 || (mode == 1 && rpm < set_speed)) return 1; return faults & 0x30 && faults & 0x10; }
int overspeed(void) { if (speed > 1800) { if (speed > 1200 && !trailer) return 1; return 2; } return trailer && speed > 1000; }
int torque_guard(s16 demand) { s32 t = clamp(demand, -200, 3500); if (t > 4000 || t < -150) return 0; return t > torque + 500 && pedal < 20; }
int door_lock(void) { bool moving = speed > 150; if (crash) return 0; if (moving && !door && speed > 0) return 1; return gear == PARK && !key ? 0 : 2; }
void age_dtcs(void) {
  for (int i = 0; i < 4; i++) {
    struct dtc *d = &dtcs[i];
    if (d->code == 0) continue;
    if (d->status & 1) { d->age = 0; if (d->count < 255 && ++d->count >= 3) d->status |= 8; }
    else if (d->status & 8 && coolant > 700 && ++d->age >= 40) d->code = 0;
  }
}
u8 balance(void) {
  u16 low = 0xffff; u8 n = 0;
  for (int c = 0; c < 4; c++) if (cells[c].millivolts < low) low = cells[c].millivolts;
  for (int c = 0; c < 4; c++) {
    cells[c].bleeding = charging && low > 3300 && cells[c].millivolts - low > 15 && cells[c].celsius < 450;
    if (cells[c].bleeding && ++n == 3) break;
  }
  return n;
}
u16 charge_limit(const struct cell *c, u8 soc) {
  if (!charging || faults & 0x300 || c->millivolts >= 4200) return 0;
  if (c->celsius < 0) return c->celsius < -200 || soc > 80 ? 0 : 50;
  if (c->celsius > 450) return c->celsius > 550 ? 0 : 200;
  return soc < 20 && c->millivolts < 3000 ? 100 : soc > 90 || c->millivolts > 4150 ? 150 : 1200;
}
bool stop_engine(void) {
  return speed == 0 && brake_bar > 8 && (gear == DRIVE || gear == NEUTRAL) && coolant > 600 && coolant < 1050 &&
         battery_mv > 12200 && belt && !door && !hood && !trailer && ambient > -50 && ambient < 350 && slope < 80;
}
int airbag(s16 front, s16 side, u8 occupant) {
  if (power != RUN || faults & 0x8000) return 0;
  if (front > 3000 && read_pin(7)) { if (occupant > 30) return belt && front < 4500 ? 1 : 2; return 0; }
  if ((side > 2000 || side < -2000) && (speed > 50 || read_pin(8))) return occupant > 10 ? 3 : 0;
  return 0;
}
int emergency_brake(s16 closing) {
  if (closing <= 0 || speed < 50 || speed > 1800 || gear == REVERSE) return 0;
  u32 ms = gap_dm * 3600u / closing;
  if (ms < 800 && !(pedal > 900 || steering > 900 || steering < -900)) return 3;
  if (ms < 1500 && (brake_bar > 0 || raining)) return 2;
  return ms < 2600 && !brake;
}
void power_mode(bool button) {
  switch (power) {
  case OFF: if (button && key) power = brake && gear == PARK ? CRANK : ACCESSORY; break;
  case ACCESSORY: if (button) power = brake ? CRANK : OFF; else if (now_ms > 600000 || battery_mv < 11000) power = OFF; break;
  case CRANK: if (rpm > 450) power = RUN; else if (now_ms > 5000 || battery_mv < 7000) power = FAULT; break;
  case RUN: if (crash || (button && speed < 30)) power = OFF; break;
  default: if (!key && !button) power = OFF;
  }
}
u8 window(u8 request, u16 amps, u16 position) {
  static u8 reversing;
  if (reversing > 0) { reversing--; return position > 0 ? 2 : 0; }
  if (power == OFF && (door || now_ms > 45000)) return 0;
  if (request == 1 && position < 1000) { if (amps > 120 + (ambient < 0 ? 30 : 0) && position > 500 && position < 980) { reversing = 8; return 2; } return 1; }
  return request == 2 && position > 0 ? 2 : 0;
}
s16 stability(void) {
  s32 error = (s32)steering * speed / 2000 - yaw;
  if (speed < 200 || gear == REVERSE || faults & 0xc0) return 0;
  if (error > 60) { if (steering > 0) { if (wheels[2].valid && wheels[2].slip < 150) return 2; } else if (wheels[0].valid && !brake) return 1; }
  else if (error < -60) { if (steering < 0) { if (wheels[3].valid && wheels[3].slip < 150) return 4; } else if (wheels[1].valid && !brake) return 3; }
  return trailer && (yaw > 40 || yaw < -40) && steering < 20 && steering > -20 ? 5 : 0;
}
u8 climate(s16 wanted, float humidity, bool defrost) {
  s32 d = cabin - wanted; u8 out = 0;
  if (power != RUN || battery_mv < 11500) return 0;
  if (defrost || (humidity > 0.85f && ambient < 100)) out |= 1;
  if (d > 15 || (out & 1 && ambient > 30)) { if (rpm > 600 && rpm < 5500 && coolant < 1120 && pedal < 950) out |= 2; }
  else if (d < -15) { if (coolant > 450) out |= 4; else if (ambient < 50 && battery_mv > 13000) out |= 8; }
  return lux > 30000 && d > 40 ? out | 16 : out;
}
void cruise(u8 button) {
  if (brake || clutch || crash || faults & 0x41 || (gear != DRIVE && gear != SPORT)) { cruise_on = false; return; }
  if (!cruise_on) {
    if (button == 1 && speed >= 300 && speed <= 1800) { set_speed = speed; cruise_on = true; }
    else if (button == 2 && set_speed != 0 && speed >= 300) cruise_on = true;
  } else if (button == 3 && set_speed < 1800) set_speed += 10;
  else if (button == 4 && set_speed > 300) set_speed -= 10;
  else if (button == 5 || speed + 200 < set_speed || (speed > set_speed + 300 && pedal == 0)) cruise_on = false;
}
int receive(const struct frame *f) {
  if (f->length > 8 || f->id > 0x7ff) return -1;
  switch (f->id) {
  case 0x100: if (f->length != 8 || crc8(f) == 0) return -2; rpm = f->data[1] << 8 | f->data[2]; break;
  case 0x1a0: if (f->length < 3 || (f->data[0] == 0xff && f->data[1] == 0xff)) return -2; speed = f->data[0] << 4 | f->data[1] >> 4; break;
  case 0x2c4: if (f->length < 1 || (f->data[0] & 7) > SPORT) return -2; gear = f->data[0] & 7; break;
  case 0x350: door = f->data[0] & 15 || f->data[1] & 1; hood = f->data[1] & 2 && !(f->data[1] & 4); break;
  default: return f->id >= 0x500 && f->id < 0x540 && f->data[1] & 0x10;
  }
  return 0;
}
int parking_brake(u8 lever) {
  if (battery_mv < 9000 || battery_mv > 16000) return -1;
  if (lever == 1) { if (speed > 30) { if (pedal < 50 && wheels[2].valid && wheels[3].valid) return 3; return 0; } return slope > 150 || slope < -150 || trailer ? 2 : 1; }
  if (lever == 2) return power == RUN && (brake || pedal > 100) ? 4 : 0;
  if (speed == 0) {
    if (power == OFF || (door && !belt)) return 1;
    if (belt && torque > 300 + slope * 2) { if ((gear == DRIVE && slope >= 0) || (gear == REVERSE && slope <= 0)) return 4; }
  }
  return 0;
}
u16 injection(u16 air, float lambda) {
  u32 us = air / 4;
  if (crash || rpm == 0 || rpm > 6800 || (rpm > 4000 && speed == 0 && gear == PARK)) return 0;
  if (power == CRANK) return pedal > 900 ? 0 : coolant < 0 ? 9000 : 4000;
  if (pedal == 0 && rpm > 1500 && coolant > 600 && !clutch) return 0;
  if (coolant < 700) us += us * warm_up(coolant) / 100;
  else if (pedal > 850 || (rpm > 5000 && oil > 1300)) us += us / 8;
  else if (!(faults & 2)) { if (lambda > 1.02f && lambda < 1.5f) us += us / 32; else if (lambda < 0.98f && lambda > 0.6f) us -= us / 32; }
  if (battery_mv < 11000) us += 300;
  return us > 20000 ? 20000 : us < 800 && air > 0 ? 800 : us;
}
int lane_keep(s16 offset, u8 quality, u8 indicator) {
  static u16 hands_off;
  if (!cruise_on || speed < 600 || speed > 1800 || faults & 0x1800) { hands_off = 0; return 0; }
  if (torque < 5 && torque > -5) { if (hands_off < 100) hands_off++; } else hands_off = 0;
  if (hands_off > 30) return hands_off > 60 && !brake ? -2 : -1;
  if (quality > 2 && !(raining && wiper == 3)) {
    if (offset > 40 && indicator != 1) { if (yaw > -10 && steering > -300) return offset > 80 || gap_dm < 100 ? 2 : 1; }
    else if (offset < -40 && indicator != 2) { if (yaw < 10 && steering < 300) return offset < -80 || gap_dm < 100 ? 4 : 3; }
  }
  return 0;
}
u8 shift(void) {
  u16 up = gear == SPORT ? 5200 : pedal > 700 ? 4500 : 2300;
  if (gear != DRIVE && gear != SPORT) return gear == REVERSE && speed < 50 ? 7 : 0;
  if (faults & 0x600 || oil > 1400) return 3;
  if (ratio < 1 || ratio > 6) return 1;
  if (wheels[0].slip < 100 && wheels[1].slip < 100) {
    if (yaw < 150 && yaw > -150) {
      if (rpm > up && ratio < 6) { if (!(trailer && ratio == 5) && (slope > -60 || pedal > 0)) { if (oil > -100 || ratio < 4) return ratio + 1; } }
      else if (ratio > 1) {
        if (pedal > 950 && rpm < 3800) return ratio > 2 && rpm < 2500 ? ratio - 2 : ratio - 1;
        if (rpm < 1100 || (brake && slope < -60 && rpm < 2800)) return ratio - 1;
        if (cruise_on && speed + 80 < set_speed && slope > 40 && rpm < 3000) return ratio - 1;
      }
    }
  } else if (ambient < 30 && ratio == 1 && speed < 100) return 2;
  return ratio;
}
u8 diagnose(const struct frame *f) {
  const u8 *d = f->data; u16 id = d[2] << 8 | d[3];
  if ((f->id != 0x7e0 && f->id != 0x7df) || f->length != 8 || d[0] == 0 || d[0] > 7) return 0;
  switch (d[1]) {
  case 0x10: if (d[0] != 2) return 0x13; if (d[2] < 1 || d[2] > 3) return 0x12;
    if (d[2] == 2 && (speed > 0 || rpm > 0 || session != 3)) return 0x22;
    session = d[2]; return 1;
  case 0x11: if (d[2] != 1 && d[2] != 3) return 0x12; return speed > 30 ? 0x88 : 1;
  case 0x14: if (id != 0xffff || d[4] != 0xff) return 0x31; return power == RUN && rpm > 0 ? 0x83 : 1;
  case 0x22: if (d[0] != 3) return 0x13; if (id == 0xf190 || (id >= 0x100 && id < 0x120)) return 1; return id == 0xf1a0 ? security ? 1 : 0x33 : 0x31;
  case 0x27: if (session == 1) return 0x7f; if (d[2] & 1) return now_ms < 10000 ? 0x37 : 1; return d[0] == 6 && d[3] == (d[4] ^ 0x5a) ? 1 : 0x35;
  case 0x2e: if (!security || session != 3) return 0x33; if (battery_mv < 11000) return 0x93; return id == 0x110 && d[4] <= 250 ? 1 : 0x31;
  case 0x31: if (d[2] != 1) return 0x12; if (session != 2 || !security) return 0x33; return (d[3] << 8 | d[4]) == 0xff00 ? 1 : 0x31;
  case 0x3e: return d[2] & 0x7f ? 0x12 : !(d[2] & 0x80);
  default: return f->id == 0x7df ? 0 : 0x11;
  }
}
