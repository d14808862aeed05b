export const model = "mock-model";
export const messages = [{ role: "user", content: "Hello" }];
export const access = (url) => ({ apiKey: "test", baseURL: `${url}/v1`, maxRetries: 0 });

/** Capture is on, since that reads the most of the application's objects. */
export const OPTIONS = { captureContent: true };
