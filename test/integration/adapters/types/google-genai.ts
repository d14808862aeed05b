import { GoogleGenAI } from "@google/genai";
import { traceGoogleGenAI } from "spanwright/adapters/google-genai";

export const client: GoogleGenAI = traceGoogleGenAI(new GoogleGenAI({}), { captureContent: true });
