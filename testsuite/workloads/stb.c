/* Encodes a noisy gradient as PNG and JPEG, decodes it again, and prints a checksum. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "stb_image.h"
#include "stb_image_write.h"

enum { SIDE = 1024, CHANNELS = 3, ROUNDS = 5, DECODES = 3, JPEG_QUALITY = 90 };

static unsigned char image[SIDE * SIDE * CHANNELS], encoded[1 << 24];
static int encoded_size;

static void append(void *context, void *bytes, int size) {
  (void)context;
  memcpy(encoded + encoded_size, bytes, (size_t)size);
  encoded_size += size;
}

static void draw(void) {
  unsigned noise = 1;
  for (unsigned i = 0; i < sizeof image; i++) {
    unsigned x = i / CHANNELS % SIDE, y = i / CHANNELS / SIDE;
    noise = noise * 1103515245 + 12345;
    image[i] = (unsigned char)(x / 4 + y / 8 + (noise >> 16 & 7));
  }
}

int main(void) {
  unsigned checksum = 0;
  draw();
  for (int round = 0; round < ROUNDS; round++) {
    encoded_size = 0;
    if (round == 0)
      stbi_write_png_to_func(append, NULL, SIDE, SIDE, CHANNELS, image, 0);
    else
      stbi_write_jpg_to_func(append, NULL, SIDE, SIDE, CHANNELS, image, JPEG_QUALITY);
    for (int i = 0; i < DECODES; i++) {
      int width, height, channels;
      unsigned char *decoded =
          stbi_load_from_memory(encoded, encoded_size, &width, &height, &channels, CHANNELS);
      if (!decoded)
        return EXIT_FAILURE;
      checksum = checksum * 31 + decoded[12345] + (unsigned)encoded_size;
      stbi_image_free(decoded);
    }
  }
  printf("%u\n", checksum);
  return EXIT_SUCCESS;
}
