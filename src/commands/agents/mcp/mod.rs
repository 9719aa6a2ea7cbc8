//! `ask mcp`: a server for the Model Context Protocol, with tools that ask a person.

mod askers;
pub mod call;
mod stdio;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;

use self::askers::Askers;
use self::call::{Call, Outcome};
use self::stdio::Stdio;
use crate::error::{Context, Error, Exit, Result};
use crate::text::quoted;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Clone)]
struct Server {
    tools: Vec<Tool>,
    timeout: Duration,
    askers: Arc<Mutex<Askers>>,
}

pub fn run(timeout: Duration) -> Result<Exit> {
    let tools = serde_json::from_str(include_str!("tools.json")).or_failed("describe the tools")?;
    let server = Server { tools, timeout, askers: Arc::default() };
    let closing = server.clone();
    let stdio = Stdio::start(move || closing.askers().close())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let result = runtime.or_failed("start the server")?.block_on(async {
        match server.clone().serve(stdio).await {
            Ok(running) => running.waiting().await.map(drop).or_failed("serve the client"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::failed(format!("cannot serve the client: {error}"))),
        }
    });
    server.askers().close();
    result.map(|()| Exit::SUCCESS)
}

impl Server {
    fn askers(&self) -> MutexGuard<'_, Askers> {
        self.askers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn ask(
        &self,
        call: Call,
        context: &RequestContext<RoleServer>,
    ) -> Result<Outcome, String> {
        let client = context.client_info().map(|client| client.name);
        let mut awaited =
            self.askers().ask(call, client.as_deref()).map_err(|error| error.to_string())?;
        let ending = tokio::select! {
            // A call that is cancelled must not use up an answer.
            biased;
            () = context.ct.cancelled() => None,
            ending = awaited.wait_for(Option::is_some) => ending.ok().and_then(|it| it.clone()),
            () = tokio::time::sleep(self.timeout) => None,
            () = report_progress(context) => None,
        };
        let Some(ending) = ending else { return Ok(Outcome::pending()) };
        self.askers().collect(&awaited);
        ending.result
    }
}

/// This never ends. It keeps a client that asks for progress from giving up.
async fn report_progress(context: &RequestContext<RoleServer>) {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    for count in 0_u32.. {
        let progress = ProgressNotificationParam::new(token.clone(), count.into());
        let _ = context
            .peer
            .notify_progress(progress.with_message("Waiting for an answer in ask inbox"))
            .await;
        tokio::time::sleep(PROGRESS_INTERVAL).await;
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ask", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if self.tools.iter().all(|tool| tool.name != request.name) {
            let cause = format!("there is no tool {}", quoted(&*request.name));
            return Err(ErrorData::invalid_params(cause, None));
        }
        let call =
            json!({"name": request.name, "arguments": request.arguments.unwrap_or_default()});
        // The protocol has wrong arguments as a result, so that the model can correct them.
        let outcome = match serde_json::from_value(call) {
            Ok(call) => self.ask(call, &context).await,
            Err(error) => Err(format!("the arguments are wrong: {error}")),
        };
        Ok(CallToolResponse::Complete(match outcome {
            Ok(outcome) => CallToolResult::structured(json!(outcome)),
            Err(cause) => CallToolResult::error(vec![ContentBlock::text(cause)]),
        }))
    }
}
