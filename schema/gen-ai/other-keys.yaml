# yaml-language-server: $schema=../registry.schema.json
# What the text may hold under keys that other libraries write. Text under a key that is declared nowhere is stripped,
# and fails `validate --forbid-content` if it is free text.
file_format: definition/2
other_keys:
  # OpenTelemetry's core, with the older names that instrumentations still write: what runs where.
  - safe:
      [
        service.*,
        telemetry.sdk.*,
        telemetry.distro.*,
        telemetry.auto.version,
        deployment.environment,
        deployment.environment.name,
        deployment.id,
        deployment.name,
        deployment.status,
        peer.service,
        host.arch,
        host.id,
        host.name,
        host.type,
        host.image.*,
        host.cpu.*,
        os.*,
        container.id,
        container.name,
        container.image.*,
        container.runtime,
        container.runtime.*,
        k8s.*.name,
        k8s.*.uid,
        cloud.provider,
        cloud.platform,
        cloud.region,
        cloud.availability_zone,
        faas.name,
        faas.version,
        faas.instance,
        faas.trigger,
        faas.invocation_id,
        faas.invoked_*,
        faas.cron,
        faas.time,
        webengine.*,
        otel.scope.name,
        otel.scope.version,
        otel.library.name,
        otel.library.version,
        otel.status_code,
        thread.name,
        code.function,
        code.function.name,
        code.namespace,
        event.name,
        session.id,
        session.previous_id,
      ]
    sensitive:
      [
        process.*,
        process.command,
        process.command_args,
        process.command_line,
        process.executable.path,
        process.owner,
        process.title,
        process.working_directory,
        process.environment_variable.*,
        host.ip,
        host.mac,
        container.command,
        container.command_args,
        container.command_line,
        container.label.*,
        container.labels.*,
        k8s.*,
        k8s.*.annotation.*,
        k8s.*.label.*,
        k8s.*.labels.*,
        cloud.account.id,
        cloud.resource_id,
        faas.document.*,
        aws.ecs.*,
        aws.eks.*,
        aws.log.*,
        aws.lambda.*,
        gcp.gce.*,
        gcp.cloud_run.*,
        gcp.apphub.*,
        azure.vm.*,
        azure.app.service.*,
        heroku.*,
        oci.manifest.digest,
        device.*,
        browser.brands,
        browser.document.url.full,
        browser.language,
        browser.platform,
        cicd.*,
        vcs.*,
        test.case.name,
        test.suite.name,
        code.file.path,
        code.filepath,
        code.stacktrace,
        file.path,
        file.name,
        file.directory,
      ]

  # The core again: requests, queries and messages, and who made them.
  - safe:
      [
        http.request.method,
        http.method,
        http.route,
        http.scheme,
        http.flavor,
        http.host,
        http.server_name,
        url.scheme,
        url.template,
        url.domain,
        network.type,
        network.connection.*,
        net.transport,
        net.peer.name,
        net.host.name,
        net.protocol.*,
        db.system,
        db.system.name,
        db.namespace,
        db.name,
        db.collection.name,
        db.sql.table,
        db.mongodb.collection,
        db.operation,
        db.operation.name,
        db.query.summary,
        db.stored_procedure.name,
        db.response.status_code,
        rpc.system,
        rpc.system.name,
        rpc.service,
        rpc.method,
        rpc.response.status_code,
        rpc.message.type,
        rpc.jsonrpc.version,
        messaging.system,
        messaging.operation,
        messaging.operation.name,
        messaging.operation.type,
        messaging.destination.name,
        messaging.destination.template,
        messaging.destination.partition.id,
        messaging.destination.subscription.name,
        messaging.consumer.group.name,
        messaging.message.id,
        messaging.message.conversation_id,
        graphql.operation.name,
        graphql.operation.type,
        aws.request_id,
        feature_flag.key,
        feature_flag.provider.name,
        feature_flag.provider_name,
        feature_flag.result.reason,
        feature_flag.result.variant,
      ]
    sensitive:
      [
        url.full,
        url.original,
        url.path,
        url.query,
        url.fragment,
        http.url,
        http.target,
        http.client_ip,
        http.user_agent,
        http.status_text,
        http.error_message,
        http.request.method_original,
        http.request.header.*,
        http.response.header.*,
        user_agent.*,
        user_agent.original,
        network.peer.address,
        network.local.address,
        net.peer.ip,
        net.host.ip,
        net.sock.*,
        source.address,
        destination.address,
        dns.*,
        tls.*,
        geo.*,
        db.query.text,
        db.statement,
        db.query.parameter.*,
        db.operation.parameter.*,
        db.connection_string,
        db.user,
        db.postgresql.values,
        db.elasticsearch.path_parts.*,
        db.cosmosdb.regions_contacted,
        azure.cosmosdb.*,
        rpc.*.metadata.*,
        grpc.error_message,
        messaging.client.id,
        messaging.client_id,
        messaging.kafka.message.key,
        messaging.rabbitmq.destination.routing_key,
        graphql.document,
        graphql.source,
        aws.dynamodb.*,
        aws.s3.*,
        aws.sqs.*,
        aws.sns.*,
        aws.secretsmanager.*,
        aws.step_functions.*,
        aws.extended_request_id,
        feature_flag.context.id,
        feature_flag.result.value,
        enduser.id,
        enduser.pseudo.id,
        enduser.role,
        enduser.scope,
        user.id,
        user.hash,
        user.name,
        user.full_name,
        user.email,
        user.roles,
      ]
    content: [error.message, otel.status_description, rpc.jsonrpc.error_message]

  # Widely used web frameworks' own keys for routes and handlers.
  - safe:
      [
        express.name,
        express.type,
        koa.name,
        koa.type,
        fastify.name,
        fastify.type,
        hook.name,
        plugin.name,
        nestjs.*,
        next.span_type,
        next.route,
        next.page,
        next.segment,
        asgi.event.type,
      ]
    sensitive: [next.span_name]

  # Keys that this registry defines, when they hold more than they are meant to.
  - sensitive: [gen_ai.evaluation.explanation, spanwright.original_name]
    content_if:
      error.type: &message ': |\n|( \S+){3}'
      exception.type: *message
      server.address: "[@?]"
      gen_ai.skill.source.uri: &not_an_address '^data:|\n'
      gen_ai.*_ref: *not_an_address

  # Anthropic's SDK traces its own calls.
  - safe: anthropic.message.stop_reason

  # Pydantic AI names an agent or a tool here, but Logfire's other users format any value into it.
  - { scopes: pydantic-ai, safe: logfire.msg }

  # Prompts that one library writes where the conventions have none.
  # OpenLIT describes a browser-use agent by its task, and a CrewAI agent by its goal.
  - scopes: [openlit.instrumentation.browser_use*, openlit.instrumentation.crewai*]
    content: gen_ai.agent.description
  # OpenLLMetry names a CrewAI task's span after the task's description.
  - scopes: opentelemetry.instrumentation.crewai*
    content_if: { span_name: &task '\.task$', spanwright.original_name: *task }

  # Content under names that no version or dialect here has.
  - content:
      [
        gen_ai.event.content,
        mcp.request.argument.*,
        openai.agents.input,
        openai.agents.output,
        openai.agents.error,
        openai.agents._input,
        openai.agents._response,
      ]

  # The events that held messages before 1.37.
  - events: [gen_ai.*.message, gen_ai.choice]
    content: [content, content.*, message, message.*, tool_calls, tool_calls.*]
    safe:
      - role
      - id
      - finish_reason
      # What a log event's body holds when capture is off.
      - message.role
      - message.tool_calls.id
      - message.tool_calls.type
      - message.tool_calls.function.name
      - tool_calls.id
      - tool_calls.type
      - tool_calls.function.name
