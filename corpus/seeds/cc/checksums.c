// Three checksums over one buffer: shifts, masks and narrow types in loops.
#include <stdio.h>

unsigned char packet[48];
int packet_length = 41;
int trace_checksums;

static void fill_packet(unsigned state) {
  for (int i = 0; i < packet_length; i++) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    packet[i] = (unsigned char)(state >> 11);
  }
}

static unsigned short crc16(const unsigned char *bytes, int length) {
  unsigned short crc = 0xffff;
  for (int i = 0; i < length; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) {
      if (crc & 1)
        crc = (crc >> 1) ^ 0xa001;
      else
        crc >>= 1;
    }
    if (trace_checksums) printf("crc after %d: %u\n", i, crc);
  }
  return crc;
}

static unsigned fletcher(const unsigned char *bytes, int length) {
  unsigned low = 0, high = 0;
  if (length > 5000) return 0;
  while (length-- > 0) {
    low = (low + *bytes++) % 255;
    high = (high + low) % 255;
  }
  return high << 8 | low;
}

static unsigned short ones_complement(const unsigned char *bytes, int length) {
  unsigned sum = 0;
  int i;
  for (i = 0; i + 1 < length; i += 2) sum += bytes[i] * 256u + bytes[i + 1];
  if (i < length) sum += bytes[i] * 256u;
  while (sum >> 16) sum = (sum & 0xffff) + (sum >> 16);
  return (unsigned short)~sum;
}

int main(void) {
  fill_packet(2463534242u);
  printf("%u\n", crc16(packet, packet_length));
  printf("%u\n", fletcher(packet, packet_length));
  printf("%u\n", ones_complement(packet, packet_length));
  return 0;
}
