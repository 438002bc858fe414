/** The primary key of a delivery: its endpoint's key and its event's sequence number. */
export interface DeliveryKey {
  endpoint: number;
  seq: number;
}
