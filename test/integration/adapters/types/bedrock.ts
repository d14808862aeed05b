import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { traceBedrock } from "spanwright/adapters/bedrock";

export const client: BedrockRuntimeClient = traceBedrock(new BedrockRuntimeClient(), { captureContent: true });
