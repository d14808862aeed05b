import { ATTR_AG2_HUB_ID, ATTR_SERVICE_INSTANCE_ID } from "#conventions";

/** The resource attributes that join one hub's traces. Give them to the SDK, which the application owns. */
export function hubResource(hubId: string): Record<typeof ATTR_AG2_HUB_ID | typeof ATTR_SERVICE_INSTANCE_ID, string> {
  return { [ATTR_SERVICE_INSTANCE_ID]: hubId, [ATTR_AG2_HUB_ID]: hubId };
}
